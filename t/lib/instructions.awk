# Turns the output of "llvm-objdump -d -z" into that of "symbolize code", as far as it shows it:
# address, length, kind, and the target of a branch, of adr or of an operand relative to %rip.
BEGIN { FS = "\t" }

/file format/ { is_arm = /aarch64/ }

function x86_kind(name, operands) {
	if (name ~ /^l?call/)
		return operands ~ /^\*/ ? "indirect-call" : "call"
	if (name ~ /^l?jmp/)
		return operands ~ /^\*/ ? "indirect-jump" : "jump"
	if (name ~ /^(j|loop|xbegin)/)
		return "conditional"
	if (name ~ /^[il]?ret/)
		return "return"
	return name ~ /^(ud[12]|int3|hlt)/ ? "trap" : name ~ /^nop/ ? "nop" : "other"
}

function arm_kind(name) {
	if (name ~ /^bl?$/)
		return name == "b" ? "jump" : "call"
	if (name ~ /^bl?r(a[ab]z?)?$/)
		return name ~ /^br/ ? "indirect-jump" : "indirect-call"
	if (name ~ /^(bc?\.|cb|tbn?z)/)
		return "conditional"
	if (name ~ /^e?ret/)
		return "return"
	return name ~ /^(brk|hlt|udf)$/ ? "trap" : name == "nop" ? "nop" : "other"
}

/^ *[0-9a-f]+: / {
	count = split($1, bytes, " ")
	sub(/:/, "", bytes[1])
	for (at = 2; at < NF && $at ~ /^(|rep|repne|notrack|addr32|data16|\{.*\}) *$/; at++)
		continue
	name = $at
	sub(/^(notrack|\{[a-z]*\}) +/, "", name)
	kind = name == "<unknown>" ? "invalid" : is_arm ? arm_kind(name) : x86_kind(name, $(at + 1))
	target = "-"
	if (kind ~ /^(call|jump|conditional)$/ || name ~ /^adrp?$/ || /\(%rip\).*# 0x[0-9a-f]+ </) {
		target = $0
		sub(/ <.*/, "", target)
		sub(/.*0x/, "", target)
	}
	print bytes[1], is_arm ? 4 : count - 1, kind, target
}
