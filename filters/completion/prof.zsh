#compdef @programs@
# zsh's completion of the prof filters.
@offer.sh@

local -a before offers
before=("${(@)words[1,CURRENT-1]}")
compset -P 1 '-*=' && before+=("${IPREFIX%=}")
offers=(${(f)"$(_prof_offer "${before[@]}" "$PREFIX")"})
case $offers in
files) _files ;;
directories) _directories ;;
commands) _alternative 'commands:command:_command_names -e' 'files:file:_files' ;;
*) _describe word offers ;;
esac
