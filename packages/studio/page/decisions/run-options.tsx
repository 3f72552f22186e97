import type { Json } from '@keelson/core';
import { parseJsonExact } from '@keelson/core/extend';
import { useState } from 'react';
import type { RunBody } from '../../src/protocol/api.ts';
import { useProject } from '../api/project.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { SelectField, TextAreaField } from '../ui/fields.tsx';

/** `defaults` has what the server uses if a request names no agent or no context. */
export function useRunOptions(defaults: RunBody & { readonly store?: string }) {
  const { agents, stores } = useProject();
  const [selectedAgent, setSelectedAgent] = useState<string>();
  const [editedContext, setEditedContext] = useState<string>();
  const candidates = agents.filter(({ store }) => store === (defaults.store ?? stores[0]?.id));
  const agent = selectedAgent ?? defaults.agent ?? candidates[0]?.name;
  const context = editedContext?.trim() ? (parseJsonExact(editedContext) as Json | undefined) : null;
  const isValid = context !== undefined;
  const body: RunBody = { agent, context: editedContext === undefined ? undefined : context };

  const agentField = (
    <SelectField label="Agent" value={agent} onChange={({ target }) => setSelectedAgent(target.value)}>
      {candidates.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
  const contextField = (
    <TextAreaField
      label="Context"
      className="mono"
      spellCheck={false}
      placeholder='{ "userId": "u1" }'
      hint="JSON that tools, guards and prompts receive as context. Until you edit it, the run gets the session's latest."
      error={isValid ? undefined : 'The context is not valid JSON.'}
      value={editedContext ?? (defaults.context == null ? '' : JSON.stringify(defaults.context, null, 2))}
      onChange={({ target }) => setEditedContext(target.value)}
    />
  );
  // If the session does not record its agent, the user must see which one was assumed.
  const isAgentAssumed = defaults.agent === undefined && candidates.length > 1;
  const fields = (
    <Disclosure summary="Agent and context" isInitiallyOpen={isAgentAssumed}>
      {candidates.length > 1 && agentField}
      {contextField}
    </Disclosure>
  );
  const hasContext = (editedContext === undefined ? defaults.context : context) != null;
  return { body, isValid, hasContext, fields, contextField };
}
