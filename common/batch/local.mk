# Summing many files before they become records.
