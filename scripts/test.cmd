@echo off
rem Sets up what is missing, then runs pytest in the project's folder with the arguments given.
setlocal
set "python=python"
where /q py && set "python=py"
%python% -c "" 2>nul || (echo narrator needs Python 3.11 to 3.13. 1>&2 & exit /b 1)
cd /d "%~dp0.."
%python% scripts\bootstrap.py test -m pytest -n auto -m "not long" %*
exit /b %errorlevel%
