CC = clang-22
PROF = app
PROF_RAW = short.profraw long.profraw
PROF_STREAMS = suite.prof

app: app.c app.profdata
	$(CC) -O2 -fprofile-use=app.profdata -o $@ app.c
trainer: app.c
	$(CC) -O2 -fprofile-generate -o $@ app.c
short.profraw: trainer
	LLVM_PROFILE_FILE=$@ ./trainer 10
long.profraw: trainer
	LLVM_PROFILE_FILE=$@ ./trainer 1000
suite.prof: trainer
	$(PROF_RUN) -o $@ sh -c './trainer 1 && ./trainer 2'

include prof.mk
