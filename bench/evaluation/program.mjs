// Runs one evaluation in a new process, whose peak memory is measured.
import { prepareEvaluation } from './cases.mjs';

const [contender, params] = process.argv.slice(2);
const { run, check } = await prepareEvaluation(contender, JSON.parse(params));
check(await run());
process.stdout.write('done');
