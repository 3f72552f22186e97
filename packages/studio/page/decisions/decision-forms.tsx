import type { JsonObject } from '@keelson/core';
import { Check, Pencil, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { InboxItem } from '../../src/protocol/api.ts';
import { SchemaForm } from '../schema-form/schema-form.tsx';
import { Button } from '../ui/button.tsx';
import { JsonView } from '../ui/code.tsx';
import { ExternalLink } from '../ui/external-link.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import type { Resolution } from './inbox.ts';

type ApprovalItem = Extract<InboxItem, { type: 'approval' }>;
type InputItem = Extract<InboxItem, { type: 'input' }>;

/** The caller shows the error. */
type Resolve = (resolution: Resolution) => void;

/** The text of a crew's gate, which has no arguments to edit. */
export const getGateMessage = ({ source, approval: { call } }: ApprovalItem) =>
  source.type === 'crew' && call.name === 'approval' ? String(call.arguments.message) : undefined;

/** The arguments of `askUser()`, or of a tool like it. */
function getQuestion({ request: { prompt, call }, schema }: InputItem) {
  const { question, options } = call.arguments;
  if (prompt || schema || typeof question !== 'string') return undefined;
  return { question, options: Array.isArray(options) ? [...new Set(options.map(String))] : [] };
}

/** What is asked. A read-only studio shows only this. */
export function ItemDescription({ item }: { item: InboxItem }) {
  if (item.type === 'approval') {
    const { reason, call } = item.approval;
    const message = getGateMessage(item);
    return (
      <>
        {reason && reason !== message && <Notice tone="warning">{reason}</Notice>}
        {message ? <p className="plain-text">{message}</p> : <JsonView value={call.arguments} />}
      </>
    );
  }
  const { prompt, call } = item.request;
  const message = prompt?.message ?? getQuestion(item)?.question;
  if (message === undefined) return <JsonView value={call.arguments} />;
  return (
    <>
      <p className="plain-text">{message}</p>
      {prompt?.type === 'url' && (
        <p className="plain-text">
          <ExternalLink url={prompt.url}>{prompt.url}</ExternalLink>
        </p>
      )}
    </>
  );
}

interface TextFormProps {
  label: string;
  submitLabel: string;
  /** A refusal takes the focus, and its text is optional. */
  isRefusal?: boolean;
  onSubmit: (text: string) => void;
  children: ReactNode;
}

function TextForm({ label, submitLabel, isRefusal, onSubmit, children }: TextFormProps) {
  const [text, setText] = useState('');
  return (
    <form
      className="stack-tight"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(text);
      }}
    >
      <TextField
        label={label}
        autoFocus={isRefusal}
        required={!isRefusal}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="row">
        <Button type="submit" variant={isRefusal ? 'danger' : 'primary'}>
          {submitLabel}
        </Button>
        {children}
      </div>
    </form>
  );
}

export function ApprovalForm({ item, onResolve }: { item: ApprovalItem; onResolve: Resolve }) {
  const [mode, setMode] = useState<'edit' | 'reject'>();
  const cancelButton = (
    <Button variant="ghost" onClick={() => setMode(undefined)}>
      Cancel
    </Button>
  );
  if (mode === 'edit')
    return (
      <SchemaForm
        schema={item.schema}
        initialValue={item.approval.call.arguments}
        label="Arguments"
        submitLabel="Approve with these arguments"
        onSubmit={(value) => onResolve({ decision: { approved: true, arguments: value as JsonObject } })}
      >
        {cancelButton}
      </SchemaForm>
    );
  if (mode === 'reject')
    return (
      <TextForm
        label="Reason (optional)"
        submitLabel="Confirm rejection"
        isRefusal
        onSubmit={(reason) => onResolve({ decision: { approved: false, reason: reason.trim() || undefined } })}
      >
        {cancelButton}
      </TextForm>
    );
  return (
    <div className="row">
      <Button variant="primary" icon={Check} onClick={() => onResolve({ decision: { approved: true } })}>
        Approve
      </Button>
      {getGateMessage(item) === undefined && (
        <Button icon={Pencil} onClick={() => setMode('edit')}>
          Edit arguments
        </Button>
      )}
      <Button variant="danger" icon={X} onClick={() => setMode('reject')}>
        Reject
      </Button>
    </div>
  );
}

export function AnswerForm({ item, onResolve }: { item: InputItem; onResolve: Resolve }) {
  const [isDeclining, setIsDeclining] = useState(false);
  const toggleButton = (
    <Button variant="ghost" onClick={() => setIsDeclining(!isDeclining)}>
      {isDeclining ? 'Cancel' : 'Decline'}
    </Button>
  );
  if (isDeclining)
    return (
      <TextForm
        label="Reason (optional)"
        submitLabel="Decline to answer"
        isRefusal
        onSubmit={(reason) => onResolve({ declineReason: reason.trim() || 'The user declined to answer.' })}
      >
        {toggleButton}
      </TextForm>
    );
  if (item.request.prompt?.type === 'url')
    return (
      <div className="row">
        <Button variant="primary" icon={Check} onClick={() => onResolve({ answer: true })}>
          I have finished there
        </Button>
        {toggleButton}
      </div>
    );
  const question = getQuestion(item);
  if (!question)
    return (
      <SchemaForm
        schema={item.schema}
        label="Answer"
        submitLabel="Send answer"
        onSubmit={(answer) => onResolve({ answer })}
      >
        {toggleButton}
      </SchemaForm>
    );
  return (
    <>
      <div className="row answer-options">
        {question.options.map((answer) => (
          <Button key={answer} onClick={() => onResolve({ answer })}>
            {answer}
          </Button>
        ))}
      </div>
      <TextForm label="Your answer" submitLabel="Send answer" onSubmit={(answer) => onResolve({ answer })}>
        {toggleButton}
      </TextForm>
    </>
  );
}
