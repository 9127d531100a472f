@echo off
rem Sets up what is missing, then runs narrator with the arguments given.
"%~dp0bootstrap.cmd" play -P -m narrator %*
