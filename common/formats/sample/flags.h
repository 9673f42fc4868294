/* The flags of a sample profile's format record. */
#ifndef FORMATS_SAMPLE_FLAGS_H
#define FORMATS_SAMPLE_FLAGS_H

#define FLAG_COMPRESSED "compressed"
#define FLAG_MD5 "md5"
#define FLAG_SPLIT "split"
#define FLAG_UNIQ_SUFFIX "uniq-suffix"

#endif
