import '../../conversation/conversation.css';
import { parseJsonExact } from '@keelson/core/extend';
import { Check, X } from 'lucide-react';
import type { ToolCallOutcome } from '../../../src/protocol/tools.ts';
import { AttachmentList } from '../../conversation/attachments.tsx';
import { Badge } from '../../ui/badge.tsx';
import { CodeBlock, JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { PassageList } from './passages.tsx';

export function ToolResult({ result, durationMs, usage }: ToolCallOutcome & { status: 'done' }) {
  const { content, isError, sources = [], attachments } = result;
  const json = /^[[{]/.test(content) ? parseJsonExact(content) : undefined;
  const text = json === undefined ? <CodeBlock text={content} /> : <JsonView value={json} />;
  const summary = (
    <span className="row" role="status">
      <span className="muted small">
        {formatDuration(durationMs)}
        {usage.totalTokens > 0 && ` · ${formatUsage(usage)}`}
      </span>
      <Badge tone={isError ? 'danger' : 'success'} icon={isError ? X : Check}>
        {isError ? 'Error' : 'Success'}
      </Badge>
    </span>
  );
  return (
    <Card title="Result" actions={summary}>
      {sources.length > 0 ? (
        <>
          <PassageList passages={sources} />
          <Disclosure summary="The text that a model receives">{text}</Disclosure>
        </>
      ) : (
        text
      )}
      {attachments && <AttachmentList attachments={attachments} />}
    </Card>
  );
}
