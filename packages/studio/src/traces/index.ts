// The entry `keelson/studio/traces`. It loads nothing of the studio's server.
export { flushTraces, recordTraces, type TraceOptions } from './record-traces.ts';
