import { useMutation } from '@tanstack/react-query';
import { Columns2, Download, FlaskConical, MessageSquare, Pencil, Square, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { SavedTest } from '../../../src/protocol/api.ts';
import { formatQuery, requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { getChatPath, getComparisonPath, useStopRun } from '../../api/sessions.ts';
import type { LoadedSession } from '../../conversation/use-live-session.ts';
import { Button, IconButton, LinkButton } from '../../ui/button.tsx';
import { CodeBlock } from '../../ui/code.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { formatPlural } from '../../ui/format.ts';
import { ErrorNotice, Notice } from '../../ui/states.tsx';
import { FormDialog } from './form-dialog.tsx';

interface SessionDialogProps {
  session: LoadedSession;
  onClose: () => void;
}

function RenameDialog({ session: { query, details }, onClose }: SessionDialogProps) {
  const [title, setTitle] = useState(details.title);
  const rename = useMutation({
    mutationFn: () =>
      requestJson('session', { method: 'PATCH', query: { ...query }, body: { title: title.trim() || null } }),
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Rename session" submitLabel="Rename" mutation={rename} onClose={onClose}>
      <TextField
        label="Title"
        hint="Without a title, the first message is shown."
        value={title}
        onChange={({ target }) => setTitle(target.value)}
      />
    </FormDialog>
  );
}

function DeleteDialog({ session: { query, messageCount }, onClose }: SessionDialogProps) {
  const navigate = useNavigate();
  const deletion = useMutation({
    async mutationFn() {
      await requestJson('session', { method: 'DELETE', query: { ...query } });
      navigate(`/sessions${formatQuery({ store: query.store })}`, { replace: true });
    },
  });
  return (
    <FormDialog title="Delete session" submitLabel="Delete" isDestructive mutation={deletion} onClose={onClose}>
      <p className="plain-text">
        This permanently deletes <code>{query.id}</code> and its {formatPlural(messageCount, 'message')} from the store.
        Its forks are kept.
      </p>
    </FormDialog>
  );
}

function SaveTestDialog({ session: { query, details }, onClose }: SessionDialogProps) {
  const [name, setName] = useState(
    details.title
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 5)
      .join('-') ?? '',
  );
  const save = useMutation({
    mutationFn: () => requestJson<SavedTest>('session/test', { query: { ...query }, body: { name } }),
  });
  if (save.data)
    return (
      <Dialog title="Test saved" onClose={onClose}>
        <Notice tone="success">{save.data.paths.join('\n')}</Notice>
        <p>Run it with:</p>
        <CodeBlock text={save.data.command} />
      </Dialog>
    );
  return (
    <FormDialog title="Save as a test" submitLabel="Save" mutation={save} onClose={onClose}>
      <p className="muted">
        Writes a recording of this session and a test that replays it against your agent, without calling a model or a
        tool.
      </p>
      <TextField label="Name" required value={name} onChange={({ target }) => setName(target.value)} />
    </FormDialog>
  );
}

const DIALOGS = { rename: RenameDialog, delete: DeleteDialog, test: SaveTestDialog };

export function SessionActions({ session }: { session: LoadedSession }) {
  const { query, details, isRunning } = session;
  const { isReadOnly } = useProject();
  const [dialogName, setDialogName] = useState<keyof typeof DIALOGS>();
  const stop = useStopRun(query);
  const OpenDialog = dialogName && DIALOGS[dialogName];
  return (
    <>
      <ErrorNotice error={stop.error} />
      {!isReadOnly && !details.parentId && (
        <>
          <IconButton label="Rename" icon={Pencil} onClick={() => setDialogName('rename')} />
          <IconButton label="Delete" icon={Trash2} onClick={() => setDialogName('delete')} />
        </>
      )}
      <a
        className="button"
        data-variant="ghost"
        data-icon-only
        title="Export"
        aria-label="Export"
        href={`api/session/recording${formatQuery({ ...query })}`}
        download
      >
        <Download />
      </a>
      <LinkButton icon={Columns2} to={getComparisonPath(query)}>
        Compare
      </LinkButton>
      {details.canRun && (
        <>
          <Button icon={FlaskConical} onClick={() => setDialogName('test')}>
            Save as a test
          </Button>
          {isRunning && (
            <Button icon={Square} isPending={stop.isPending} onClick={() => stop.mutate()}>
              Stop
            </Button>
          )}
          <LinkButton variant="primary" icon={MessageSquare} to={getChatPath(query)}>
            Continue
          </LinkButton>
        </>
      )}
      {OpenDialog && <OpenDialog session={session} onClose={() => setDialogName(undefined)} />}
    </>
  );
}
