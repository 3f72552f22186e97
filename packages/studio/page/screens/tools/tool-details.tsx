import '../../decisions/decisions.css';
import type { Approval, Json } from '@keelson/core';
import { Play, Repeat, ShieldAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ToolCallOutcome, ToolInfo } from '../../../src/protocol/tools.ts';
import { requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { createRequestId } from '../../api/request-id.ts';
import { DecisionGuard } from '../../decisions/decision-guard.tsx';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { JsonView } from '../../ui/code.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Card } from '../../ui/layout.tsx';
import { Notice } from '../../ui/states.tsx';
import { ToolResult } from './tool-result.tsx';

interface Confirmation {
  readonly approval: Approval;
  readonly resolve: (approved: boolean) => void;
}

function ConfirmationDialog({ approval: { call, reason }, resolve }: Confirmation) {
  return (
    <Dialog title={`Approve the call to ${call.name}?`} onClose={() => resolve(false)}>
      <Notice tone="warning">{reason ?? 'This tool needs approval.'} It runs for real, with these arguments.</Notice>
      <JsonView value={call.arguments} />
      <DecisionGuard index={0} isDisabled={false}>
        <div className="row">
          <Button variant="primary" onClick={() => resolve(true)}>
            Approve and run
          </Button>
          <Button onClick={() => resolve(false)}>Reject</Button>
        </div>
      </DecisionGuard>
    </Dialog>
  );
}

interface ToolDetailsProps {
  agent: string;
  tool: ToolInfo;
  /** Throws if the context is invalid. */
  getContext: () => unknown;
  contextField: ReactNode;
}

function ToolCaller({ agent, tool, getContext, contextField }: ToolDetailsProps) {
  const [outcome, setOutcome] = useState<ToolCallOutcome>();
  const [confirmation, setConfirmation] = useState<Confirmation>();
  const [activeId, setActiveId] = useState<string>();
  const confirmationRef = useRef<Confirmation>(undefined);
  confirmationRef.current = confirmation;
  // Leaving the view rejects an open confirmation.
  useEffect(() => () => confirmationRef.current?.resolve(false), []);

  async function callTool(values: Json) {
    const requestId = createRequestId();
    const body = { requestId, agent, tool: tool.name, arguments: values, context: getContext() };
    setOutcome(undefined);
    setActiveId(requestId);
    try {
      let latest = await requestJson<ToolCallOutcome>('tools/call', { body });
      while (latest.status === 'needs_approval') {
        const { approval } = latest;
        const approved = await new Promise<boolean>((resolve) => setConfirmation({ approval, resolve }));
        setConfirmation(undefined);
        latest = await requestJson('tools/call/decision', { body: { requestId, approvalId: approval.id, approved } });
      }
      setOutcome(latest);
    } finally {
      setActiveId(undefined);
    }
  }

  function describeState(): string {
    if (activeId) return 'Waiting for the result…';
    if (outcome) return 'The call was canceled. It may have taken effect.';
    return "The call passes the agent's validation, guards and middleware, and runs for real. Its result appears here.";
  }

  // The pending call reports the cancellation, or that the server is unreachable.
  const cancelCall = () => requestJson('tools/call/cancel', { body: { requestId: activeId } }).catch(() => {});
  return (
    <div className="tool-columns">
      <div className="stack">
        <Card title="Arguments">
          <SchemaForm
            schema={tool.inputSchema}
            label="Arguments"
            submitLabel="Call"
            submitIcon={Play}
            onSubmit={callTool}
          >
            {activeId && <Button onClick={cancelCall}>Cancel</Button>}
          </SchemaForm>
        </Card>
        {contextField}
      </div>
      {outcome?.status === 'done' ? (
        <ToolResult {...outcome} />
      ) : (
        <p className="tool-placeholder muted">{describeState()}</p>
      )}
      {confirmation && <ConfirmationDialog key={confirmation.approval.id} {...confirmation} />}
    </div>
  );
}

export function ToolDetails(props: ToolDetailsProps) {
  const { name, description, approval, isIdempotent, isExternal, inputSchema } = props.tool;
  const { isReadOnly } = useProject();
  const canCall = !isReadOnly && !isExternal;
  return (
    <>
      <div className="stack-tight">
        <div className="row">
          <h2 className="tool-name">{name}</h2>
          {approval && (
            <Badge tone="warning" icon={ShieldAlert}>
              {approval === 'always' ? 'Needs approval' : 'May need approval'}
            </Badge>
          )}
          {isIdempotent && <Badge icon={Repeat}>Idempotent</Badge>}
        </div>
        <p className="muted plain-text">{description}</p>
      </div>
      {canCall ? (
        <ToolCaller {...props} />
      ) : (
        <Notice>
          {isExternal
            ? 'This tool is answered from outside, so it has nothing to run.'
            : 'This studio is read-only, so it calls no tool.'}
        </Notice>
      )}
      <Disclosure summary="Input schema" isInitiallyOpen={!canCall}>
        <JsonView value={inputSchema} />
      </Disclosure>
    </>
  );
}
