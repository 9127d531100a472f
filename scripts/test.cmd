@echo off
rem Sets up what is missing, then runs pytest in the project's folder with the arguments given.
setlocal
cd /d "%~dp0.."
call scripts\bootstrap.cmd test -m pytest -n auto -m "not long" %*
