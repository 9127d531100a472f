@echo off
rem Runs bootstrap.py with any Python 3, which then finds or fetches one that fits.
setlocal
set "python=py"
%python% -c "" >nul 2>nul
if errorlevel 1 set "python=python"
%python% -c "" >nul 2>nul
if errorlevel 1 goto missing
%python% "%~dp0bootstrap.py" %*
exit /b %errorlevel%

:missing
echo narrator needs Python. Install it with this command, and run narrator again in a new window: 1>&2
echo   winget install Python.Python.3.13 --architecture x64 1>&2
exit /b 1
