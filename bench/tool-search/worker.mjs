// The process of one contender, with its own billing server.
import { serveCalls } from '../harness/rpc.mjs';
import { measureBilledInput, measureRecall } from './cases.mjs';

serveCalls({ measureBilledInput, measureRecall });
