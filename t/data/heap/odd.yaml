--- # what no raw file gives: stray owners, callees, an empty record, and data
HeapProfileRecords:
  - GUID: idle
  - GUID: 'make.llvm.123'
    AllocSites:
    - Callstack: [ {Function: make, LineOffset: 4294967295, Column: 1234, IsInlineFrame: true},
                   {Function: 0xfedcba9876543210, LineOffset: 2, Column: 0, IsInlineFrame: false} ]
      MemInfoBlock: {TotalSize: 0x10, AllocCount: 1, TotalLifetime: 300000}
    CallSites:
      - Frames:
          - { Function: make, LineOffset: 3, Column: 5, IsInlineFrame: false }
        CalleeGuids: [z, b, c, d, e]
DataAccessProfiles:
  SampledRecords:
    - Symbol: table.llvm.1
      AccessCount: 5
      Locations: [{FileName: "a b/c's.h", Line: 9}, {FileName: '', Line: 4}]
    - Hash: 7
      AccessCount: 60
  KnownColdSymbols: [ spare, 'a b', a! ]
  KnownColdStrHashes: [ 255 ]
...
