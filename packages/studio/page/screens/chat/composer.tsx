import type { Attachment } from '@keelson/core';
import { ArrowUp, Braces, Paperclip, Square, X } from 'lucide-react';
import { type ClipboardEvent, type DragEvent, type KeyboardEvent, useRef, useState } from 'react';
import { v4 as uuid } from 'uuid';
import { requestJson } from '../../api/client.ts';
import { useStartRun, useStopRun } from '../../api/sessions.ts';
import type { LoadedSession } from '../../conversation/use-live-session.ts';
import { useRunOptions } from '../../decisions/run-options.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { ErrorNotice } from '../../ui/states.tsx';

/** In base64, this fits in the server's limit for a request body. */
const MAX_TOTAL_FILE_MB = 45;

async function readAttachment(file: File): Promise<Attachment> {
  const type = file.type.startsWith('image/') ? 'image' : 'file';
  // Browsers know no media type for most source and configuration files.
  return { type, filename: file.name, mediaType: file.type || 'text/plain', data: (await file.bytes()).toBase64() };
}

export function Composer({ session, agent }: { session: LoadedSession; agent: string }) {
  const [text, setText] = useState('');
  const [files, setFiles] = useState<readonly File[]>([]);
  const [fileError, setFileError] = useState<Error>();
  const [isContextOpen, setIsContextOpen] = useState(false);
  const fileInput = useRef<HTMLInputElement>(null);
  const runOptions = useRunOptions(session.details);
  const startRun = useStartRun();
  const stop = useStopRun(session.query);
  const canSend = (text.trim() !== '' || files.length > 0) && runOptions.isValid;

  function addFiles(added: FileList | null) {
    const allFiles = [...files, ...(added ?? [])];
    const isTooLarge = allFiles.reduce((total, { size }) => total + size, 0) > MAX_TOTAL_FILE_MB * 1e6;
    setFileError(
      isTooLarge ? new Error(`The files of one message can have at most ${MAX_TOTAL_FILE_MB} MB.`) : undefined,
    );
    if (!isTooLarge) setFiles(allFiles);
  }

  function addTransferredFiles(event: ClipboardEvent | DragEvent, { files: transferred }: DataTransfer) {
    if (transferred.length === 0) return;
    event.preventDefault();
    addFiles(transferred);
  }

  /** Puts an input that was not stored back in the form, unless the user has written another. */
  function restoreInput() {
    setText((current) => current || text);
    setFiles((current) => (current.length > 0 ? current : files));
  }

  async function sendMessage() {
    if (!canSend) return;
    setText('');
    setFiles([]);
    setFileError(undefined);
    const attachments = await Promise.all(files.map(readAttachment)).catch((error) => void setFileError(error));
    if (!attachments) return restoreInput();
    const input =
      files.length === 0 ? text : [...(text.trim() ? [{ type: 'text' as const, text }] : []), ...attachments];
    const body = { ...runOptions.body, agent, input, messageId: uuid() };
    await startRun.mutateAsync({ session: session.query, body, messageCount: session.messageCount }).catch(async () => {
      const details = await requestJson<{ messageCount: number }>('session', { query: { ...session.query } }).catch(
        () => session,
      );
      if (details.messageCount === session.messageCount) restoreInput();
    });
  }

  function handleKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    void sendMessage();
  }

  return (
    <form
      className="composer stack-tight"
      onSubmit={(event) => {
        event.preventDefault();
        void sendMessage();
      }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => addTransferredFiles(event, event.dataTransfer)}
    >
      <ErrorNotice error={fileError ?? stop.error} />
      {(isContextOpen || !runOptions.isValid) && runOptions.contextField}
      <div className="composer-box">
        {files.length > 0 && (
          <div className="row">
            {Array.from(files.entries(), ([index, { name }]) => (
              <span key={index} className="chip">
                <span className="truncate">{name}</span>
                <IconButton
                  size="small"
                  icon={X}
                  label={`Remove ${name}`}
                  onClick={() => setFiles(files.toSpliced(index, 1))}
                />
              </span>
            ))}
          </div>
        )}
        <textarea
          aria-label="Message"
          aria-keyshortcuts="/"
          placeholder={`Message ${agent}`}
          // biome-ignore lint/a11y/noAutofocus: an empty chat has no other content.
          autoFocus={session.messageCount === 0}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={handleKeyDown}
          onPaste={(event) => addTransferredFiles(event, event.clipboardData)}
        />
        <div className="row">
          <input
            ref={fileInput}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              addFiles(target.files);
              target.value = '';
            }}
          />
          <Button variant="ghost" size="small" icon={Paperclip} onClick={() => fileInput.current?.click()}>
            Attach
          </Button>
          <Button
            variant="ghost"
            size="small"
            icon={Braces}
            aria-expanded={isContextOpen}
            onClick={() => setIsContextOpen(!isContextOpen)}
          >
            {runOptions.hasContext ? 'Context (set)' : 'Context'}
          </Button>
          <span className="row push-right">
            {(session.isRunning || startRun.isPending) && (
              <Button icon={Square} isPending={stop.isPending} onClick={() => stop.mutate()}>
                Stop
              </Button>
            )}
            <IconButton type="submit" variant="primary" label="Send" icon={ArrowUp} disabled={!canSend} />
          </span>
        </div>
      </div>
    </form>
  );
}
