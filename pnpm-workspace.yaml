packages:
  - packages/*
  - examples/*
verifyDepsBeforeRun: install
allowBuilds:
  esbuild: true
  "@swc/core": false
  protobufjs: false
  workerd: false
permissions:
  ai:
    skills: false
