---
# MemProfSummary:
#   Total contexts: 3
#   Total cold contexts: 1
#   Total hot contexts: 0
#   Maximum cold context total size: 16
#   Maximum warm context total size: 512
#   Maximum hot context total size: 0
#   Num hot symbols and string literals: 2
#   Num known cold symbols: 1
#   Num known cold string literals: 1
---
HeapProfileRecords:
  - GUID:            other
    AllocSites:
      - Callstack:
          - { Function: make, LineOffset: 4294967295, Column: 1234, IsInlineFrame: false }
          - { Function: 0xfedcba9876543210, LineOffset: 2, Column: 0, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       16
          TotalLifetime:   300000
          TotalLifetimeAccessDensity: 0
  - GUID:            outer
    CallSites:
      - Frames:
          - { Function: inner, LineOffset: 1, Column: 2, IsInlineFrame: true }
          - { Function: outer, LineOffset: 7, Column: 1, IsInlineFrame: false }
  - GUID:            make
    CallSites:
      - Frames:
          - { Function: make, LineOffset: 3, Column: 5, IsInlineFrame: false }
        CalleeGuids:     [ z, 0xab ]
  - GUID:            full
    AllocSites:
      - Callstack:
          - { Function: full, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: main, LineOffset: 6, Column: 2, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalAccessCount: 5
          MinAccessCount:  6
          MaxAccessCount:  7
          TotalSize:       2
          MinSize:         8
          MaxSize:         9
          AllocTimestamp:  10
          DeallocTimestamp: 11
          TotalLifetime:   3
          MinLifetime:     12
          MaxLifetime:     13
          AllocCpuId:      14
          DeallocCpuId:    15
          NumMigratedCpu:  16
          NumLifetimeOverlaps: 17
          NumSameAllocCpu: 18
          NumSameDeallocCpu: 19
          DataTypeId:      20
          TotalAccessDensity: 21
          MinAccessDensity: 22
          MaxAccessDensity: 23
          TotalLifetimeAccessDensity: 4
          MinLifetimeAccessDensity: 24
          MaxLifetimeAccessDensity: 25
          AccessHistogramSize: 2
          AccessHistogram: 0
  - GUID:            grab
    AllocSites:
      - Callstack:
          - { Function: grab, LineOffset: 0, Column: 73, IsInlineFrame: true }
          - { Function: buffer, LineOffset: 0, Column: 42, IsInlineFrame: false }
          - { Function: main, LineOffset: 5, Column: 15, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       512
          TotalLifetime:   3
          TotalLifetimeAccessDensity: 4
      - Callstack:
          - { Function: grab, LineOffset: 0, Column: 73, IsInlineFrame: true }
          - { Function: buffer, LineOffset: 0, Column: 42, IsInlineFrame: false }
          - { Function: main, LineOffset: 5, Column: 15, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       512
          TotalLifetime:   3
          TotalLifetimeAccessDensity: 4
  - GUID:            buffer
    AllocSites:
      - Callstack:
          - { Function: grab, LineOffset: 0, Column: 73, IsInlineFrame: true }
          - { Function: buffer, LineOffset: 0, Column: 42, IsInlineFrame: false }
          - { Function: main, LineOffset: 5, Column: 15, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       512
          TotalLifetime:   3
          TotalLifetimeAccessDensity: 4
      - Callstack:
          - { Function: grab, LineOffset: 0, Column: 73, IsInlineFrame: true }
          - { Function: buffer, LineOffset: 0, Column: 42, IsInlineFrame: false }
          - { Function: main, LineOffset: 5, Column: 15, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       512
          TotalLifetime:   3
          TotalLifetimeAccessDensity: 4
    CallSites:
      - Frames:
          - { Function: grab, LineOffset: 0, Column: 73, IsInlineFrame: true }
          - { Function: buffer, LineOffset: 0, Column: 42, IsInlineFrame: false }
  - GUID:            main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 6, Column: 2, IsInlineFrame: false }
      - Frames:
          - { Function: main, LineOffset: 5, Column: 15, IsInlineFrame: false }
DataAccessProfiles:
  SampledRecords:
    - Hash:            7
      AccessCount:     60
    - Symbol:          table
      AccessCount:     5
      Locations:
        - FileName:        'a b/c.h'
          Line:            9
        - FileName:        ''
          Line:            4
  KnownColdSymbols:
    - spare
  KnownColdStrHashes: [ 255 ]
...
