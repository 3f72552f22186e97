export { type ConformanceCase, memoryConformance } from './memory-conformance.ts';
export {
  type ProviderCase,
  type ProviderConformanceOptions,
  type ProviderUnderTest,
  providerConformance,
  type ServerScript,
} from './provider-conformance.ts';
export { type ScriptedProvider, type ScriptedReply, type ScriptStep, scripted } from './scripted.ts';
