#!/bin/sh
# Runs bootstrap.py with any Python 3, which then finds or fetches one that fits.
for python in python3 python "$HOME/.local/bin/python3.13"; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 6))' 2>/dev/null; then
        exec "$python" "$(dirname "$0")/bootstrap.py" "$@"
    fi
done
echo "narrator needs Python. Install it with this command, and run narrator again:" >&2
echo "  curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv python install 3.13" >&2
exit 1
