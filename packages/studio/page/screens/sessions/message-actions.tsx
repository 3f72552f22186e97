import { startsTurn, textOf } from '@keelson/core';
import { getAttachments } from '@keelson/core/extend';
import { useMutation } from '@tanstack/react-query';
import { GitBranch, Pencil, RotateCw } from 'lucide-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { v4 as uuid } from 'uuid';
import { forkSession, getChatPath, getComparisonPath, useStartRun } from '../../api/sessions.ts';
import { AttachmentList } from '../../conversation/attachments.tsx';
import type { Turn, TurnItem } from '../../conversation/turns.ts';
import type { LoadedSession } from '../../conversation/use-live-session.ts';
import { useRunOptions } from '../../decisions/run-options.tsx';
import { IconButton } from '../../ui/button.tsx';
import { TextAreaField } from '../../ui/fields.tsx';
import { FormDialog } from './form-dialog.tsx';

export interface MessageAction {
  readonly type: 'fork' | 'edit' | 'rerun';
  readonly item: TurnItem;
  readonly turn: Turn;
}

const LABELS = { fork: 'Fork from here', edit: 'Edit and run', rerun: 'Run again' };
const DESCRIPTIONS = {
  fork: 'Opens a copy of the session, up to and including this message, in Chat.',
  edit: 'Sends the edited message in a fork, and shows both side by side. The model and the tools are called for real.',
  rerun: 'Continues from here in a fork, and shows both side by side. The model and the tools are called for real.',
};

export function MessageActionButtons({
  item,
  turn,
  onSelect,
}: Omit<MessageAction, 'type'> & { onSelect: (action: MessageAction) => void }) {
  const getProps = (type: MessageAction['type']) => ({
    label: LABELS[type],
    size: 'small' as const,
    onClick: () => onSelect({ type, item, turn }),
  });
  return (
    <>
      {startsTurn(item.message) && <IconButton icon={Pencil} {...getProps('edit')} />}
      <IconButton icon={RotateCw} {...getProps('rerun')} />
      <IconButton icon={GitBranch} {...getProps('fork')} />
    </>
  );
}

/** The number of messages that the fork inherits. */
function getForkPosition({ type, item: { position, message, results } }: MessageAction): number {
  if (type === 'fork') return position + 1 + results.size;
  return type === 'edit' || message.role === 'assistant' ? position : position + 1;
}

interface MessageActionDialogProps {
  session: LoadedSession;
  action: MessageAction;
  onClose: () => void;
}

/** Every action works on a fork, so the session itself never changes. */
export function MessageActionDialog({ session: { query, details }, action, onClose }: MessageActionDialogProps) {
  const { type, item, turn } = action;
  const [text, setText] = useState(textOf(item.message));
  const attachments = getAttachments(item.message);
  const runOptions = useRunOptions(details);
  const startRun = useStartRun();
  const navigate = useNavigate();
  const fork = useMutation({
    async mutationFn() {
      const messageCount = getForkPosition(action);
      const forked = await forkSession(query, messageCount);
      if (type === 'fork') return navigate(getChatPath(forked));
      const input =
        attachments.length === 0 ? text : [...(text ? [{ type: 'text' as const, text }] : []), ...attachments];
      startRun.mutate({
        session: forked,
        messageCount,
        body: { ...runOptions.body, ...(type === 'edit' && { input, messageId: uuid() }) },
      });
      return navigate(getComparisonPath(query, forked.id, turn.start));
    },
  });
  return (
    <FormDialog
      title={LABELS[type]}
      submitLabel={type === 'fork' ? 'Fork' : 'Run'}
      mutation={fork}
      isValid={runOptions.isValid}
      onClose={onClose}
    >
      <p className="muted">{DESCRIPTIONS[type]}</p>
      {type === 'edit' && (
        <>
          <TextAreaField
            label="Message"
            required={attachments.length === 0}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <AttachmentList attachments={attachments} />
        </>
      )}
      {type !== 'fork' && runOptions.fields}
    </FormDialog>
  );
}
