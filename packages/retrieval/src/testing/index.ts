export { indexConformance } from './index-conformance.ts';
