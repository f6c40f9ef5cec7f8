# The LNT suite that `ltowatch upload` makes where it has a token.
format_version: '2'
name: ltowatch
metrics:
  - {name: compile_time, type: Real, display_name: CPU Time, unit: seconds, unit_abbrev: s}
  - {name: wall_time, type: Real, display_name: Wall Time, unit: seconds, unit_abbrev: s}
  - {name: mem_bytes, type: Real, display_name: Peak Memory, unit: bytes, unit_abbrev: b}
  - {name: instructions, type: Real, display_name: Instructions, unit: instructions}
  - {name: size_bytes, type: Real, display_name: Size, unit: bytes, unit_abbrev: b}
  - {name: counter, type: Real, display_name: Counter}
  - {name: compile_status, type: Status}
run_fields:
  - {name: llvm_project_revision, order: true}
machine_fields:
  - {name: hardware}
  - {name: os}
