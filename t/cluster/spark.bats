#!/usr/bin/env bats
# Run by "make check-spark". Each test starts a master, two workers and their executors.
load ../lib/common
load inputs

spark() {
	SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_LOCAL_DIRS=$PWD \
		spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false \
		--conf spark.driver.host=127.0.0.1 --conf spark.log.level=WARN \
		"$CLUSTER/prof-spark.py" "$@" 3>&-
}

setup() {
	need spark-submit
	cd "$BATS_TEST_TMPDIR" || return
}

@test "instrumentation profiles sum to one machine's bytes" {
	instr
	spark -n 2 -r 3 -o sum -- instr -w 3,instr/clang22.profraw
	is_sum_of sum instr -w 3,instr/clang22.profraw
	grep -q $'^größe\tir\th0000000000000001\t35\t15,35\t' sum
	grep -q $'^caller\t.*\ticall:0:5:only3$' sum
}

@test "sample profiles do too, and MD5s find their names in other partitions" {
	sample
	spark -n 1 -r 3 -o sum sample
	is_sum_of sum sample
	grep -q $'^f7\tsample\t\\.\t80\t1:60\thead:20\t' sum
	lacks "$(<sum)" %h
}

@test "a reducer may have no records, and -p reaches each prof-parse" {
	echo 'main sample . 5 1:5' | prof-fmt -t extbinary -o one.afdo
	head -c 40 one.afdo >cut.afdo
	spark -r 4 -p '--failure-mode warn' -o sum one.afdo cut.afdo
	is_sum_of sum one.afdo
}

@test "a bad input fails the job, and leaves the output alone" {
	instr
	head -c 200 instr/clang22.profraw >instr/cut.profraw
	echo before >sum
	run -1 spark -n 2 -o sum instr
	contains "$output" prof-parse
	equal "$(<sum)" before
}
