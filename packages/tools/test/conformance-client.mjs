// The command that the conformance suite runs for each scenario. It hands the scenario to the test's own process.
const [testUrl, serverUrl] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;
await fetch(testUrl, { method: 'POST', body: JSON.stringify({ ...JSON.parse(context), name, serverUrl }) });
