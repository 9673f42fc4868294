# shellcheck shell=bash

# _prof_offer PROGRAM WORD...: what may complete the last word, as the program's --help has it.
_prof_offer() {
	local program=${1/#\~/$HOME} help commands word one_dash=0
	shift
	if [[ $program == *prof-llvm && $# -gt 1 && $1 == cov ]]; then
		program=$program-cov
		shift
	fi
	help=$("$program" --help 2>/dev/null) || return
	if [[ $help == *'The commands: '* ]]; then
		commands=${help##*The commands: }
		commands=${commands%%$'\n'*}
		one_dash=1
		for word in "${@:1:$#-1}"; do
			[[ " $commands " == *" $word "* ]] || continue
			help=$("$program" "$word" --help 2>/dev/null)
			break
		done
	fi
	printf '%s\n' "$help" | awk -v one_dash="$one_dash" -- '
@offer.awk@
' "$@"
}
