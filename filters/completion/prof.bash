# bash's completion of the prof filters.
@offer.sh@

_prof() {
	local word words=() offers
	# bash hands over --type=svg as three words.
	for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
		[[ $word == = ]] || words+=("$word")
	done
	offers=$(_prof_offer "${words[@]}" "$2")
	COMPREPLY=()
	case $offers in
	files) compopt -o default ;;
	directories) compopt -o dirnames ;;
	commands)
		compopt -o default
		mapfile -t COMPREPLY < <(compgen -c -- "$2")
		;;
	*)
		while IFS=: read -r word _; do
			[[ -n $word && $word == "$2"* ]] && COMPREPLY+=("$word")
		done <<<"$offers"
		;;
	esac
	return 0
}

complete -F _prof @programs@
