import { describe, expect, test } from 'vitest';
import { NO_SUSPENSIONS, Transcript } from './ui-messages.ts';

const CALL = { id: 'x', name: 'refund', arguments: { amount: 50 } };
const EDITED_ARGUMENTS = { amount: 20, memo: 'a\u2028b' };
const EDIT_NOTE = `[The approver changed the arguments to ${JSON.stringify(EDITED_ARGUMENTS)}.]\n`;
const LATE_NOTE = '[The earlier call refund({"amount":50}) was waiting for approval, and is now approved.]\n';

const createToolMessage = (fields) => ({ role: 'tool', toolCallId: 'x', name: 'refund', isError: false, ...fields });
const createDirectResult = (fields) => [createToolMessage({ approvalId: 'a', ...fields })];
const createLateResult = (fields) => [
  createToolMessage({ content: 'Waiting.', outcome: 'waiting' }),
  { role: 'user', marker: 'approval', approvalId: 'a', ...fields },
];

function getOutput(resultMessages, decision) {
  const log = [
    { role: 'user', content: 'Refund' },
    { role: 'assistant', content: '', toolCalls: [CALL] },
  ];
  const approvals = decision ? [{ id: 'a', call: CALL, position: 1, index: 0, status: 'approved', decision }] : [];
  return new Transcript([...log, ...resultMessages], { ...NO_SUSPENSIONS, approvals }).partsByCallId.get('x').output;
}

describe.each([
  ['a direct result', createDirectResult, ''],
  ['a late result', createLateResult, LATE_NOTE],
])('%s', (_, createResult, note) => {
  test('starts at resultOffset, for any wording of the notes', () => {
    const messages = createResult({ content: 'One.\nTwo. paid', resultOffset: 10 });
    expect(getOutput(messages, { arguments: EDITED_ARGUMENTS })).toBe('paid');
  });

  test.each(['paid', `${EDIT_NOTE}paid`])('without resultOffset, keeps the output %j', (output) => {
    expect(getOutput(createResult({ content: note + output }), {})).toBe(output);
    expect(getOutput(createResult({ content: note + EDIT_NOTE + output }), { arguments: EDITED_ARGUMENTS })).toBe(
      output,
    );
  });
});

test('a result that onApproval edited, stored without approvalId and resultOffset, omits the note', () => {
  expect(getOutput([createToolMessage({ content: `${EDIT_NOTE}paid` })], { arguments: EDITED_ARGUMENTS })).toBe('paid');
});

test('the output of a call without an approval is never parsed for notes', () => {
  expect(getOutput([createToolMessage({ content: `${EDIT_NOTE}paid` })])).toBe(`${EDIT_NOTE}paid`);
});
