import { useRef, useState } from 'react';
import { getChatPath, getErrorText, sendJson } from './api.ts';
import { ChatList } from './chat-list.tsx';
import { Alert, Button } from './controls.tsx';
import { hasPaidRefund, hasPendingRefund, Reply, UserMessage } from './message.tsx';
import { useSupportChat } from './use-support-chat.ts';

const SUGGESTIONS = ['Where is order 1002?', 'Refund order 1001, it arrived dented', 'What is your returns policy?'];

export function Customer({ chatId }: { chatId: string }) {
  const chat = useSupportChat(chatId);
  const { messages, unsentMessages, isLoaded, isBusy, loadErrorText } = chat;
  const [draft, setDraft] = useState('');
  const [actionErrorText, setActionErrorText] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const isReady = isLoaded && !isBusy;
  // An edit or a regeneration withdraws every pending refund, so it must replace them. It must not hide a paid one.
  const paidIndex = messages.findLastIndex(hasPaidRefund);
  const pendingIndex = messages.findIndex(hasPendingRefund);
  const canReplace = (index: number) => isReady && index > paidIndex && (pendingIndex < 0 || index <= pendingIndex);

  /** Reports the failure of `action`. The control that starts it may be unmounted, so the focus moves to the input. */
  async function runAction(action: () => unknown) {
    input.current?.focus();
    setActionErrorText(undefined);
    await Promise.try(action).catch((error) => setActionErrorText(`That did not work. ${getErrorText(error)}`));
  }

  function sendMessage(...args: Parameters<typeof chat.sendMessage>) {
    scroller.current?.scrollTo({ top: 0 });
    void runAction(() => chat.sendMessage(...args));
  }

  return (
    <div className="customer">
      <ChatList chatId={chatId} revision={chat.revision} runAction={runAction} />
      <main>
        <h1 className="visually-hidden">Support chat</h1>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div className="scroller" ref={scroller} role="log" aria-label="Conversation" aria-busy={!isReady} tabIndex={0}>
          <div className="messages">
            {!isLoaded && <p className="welcome">{loadErrorText ? 'This chat could not be loaded.' : 'Loading…'}</p>}
            {isLoaded && messages.length + unsentMessages.length === 0 && (
              <div className="welcome">
                <h2>How can we help?</h2>
                {SUGGESTIONS.map((text) => (
                  <Button key={text} onClick={() => sendMessage(text)}>
                    {text}
                  </Button>
                ))}
              </div>
            )}
            {messages.map((message, index) => {
              const isLast = index === messages.length - 1;
              const canRetry = isReady && message.metadata?.keelson?.failure;
              // The id of a new message changes when the history is loaded. Its index does not.
              const key = index;
              return message.role === 'user' ? (
                <UserMessage
                  key={key}
                  message={message}
                  isSending={isLast && chat.isSending}
                  canEdit={canReplace(index)}
                  onEditEnd={(text) => (text ? sendMessage(text, index) : input.current?.focus())}
                />
              ) : (
                <Reply
                  key={key}
                  message={message}
                  onRegenerate={
                    isLast && (canRetry || canReplace(index)) ? () => runAction(chat.regenerateReply) : undefined
                  }
                />
              );
            })}
            {unsentMessages.map(({ id, text, index, isEdit, errorText }) => (
              <article className="user unsent" aria-label="You" key={id}>
                <p className="bubble">{text}</p>
                <p className="note bad" role="alert">
                  {isEdit ? 'Edit not sent.' : 'Not sent.'} {errorText}
                </p>
                <div className="row">
                  <Button className="small" onClick={() => runAction(() => chat.discardMessage(id))}>
                    Discard
                  </Button>
                  <Button
                    className="small"
                    isDisabled={isBusy}
                    onClick={() => sendMessage(text, isEdit ? index : undefined, id)}
                  >
                    Send again
                  </Button>
                </div>
              </article>
            ))}
          </div>
        </div>
        <footer>
          {loadErrorText ? (
            <Alert>{loadErrorText} Retrying…</Alert>
          ) : (
            actionErrorText && <Alert>{actionErrorText}</Alert>
          )}
          <div className="activity">
            <span role="status">{isBusy && (chat.isSending ? 'Sending…' : 'Working…')}</span>
            {isBusy && !chat.isSending && (
              // The hook's `stop()` only closes the connection, which does not cancel the run.
              <Button
                className="small"
                onClick={() => runAction(() => sendJson('POST', `${getChatPath(chatId)}/stop`))}
              >
                Stop
              </Button>
            )}
          </div>
          <form
            className="row"
            onSubmit={(event) => {
              event.preventDefault();
              setDraft('');
              sendMessage(draft.trim());
            }}
          >
            <input
              ref={input}
              aria-label="Message"
              placeholder="Message"
              value={draft}
              onChange={(event) => setDraft(event.target.value)}
            />
            <Button type="submit" className="primary" isDisabled={!isReady || !draft.trim()}>
              Send
            </Button>
          </form>
        </footer>
      </main>
    </div>
  );
}
