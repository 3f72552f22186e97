import { useState } from 'react';
import { getChatPath, getJson, sendJson, user } from './api.ts';
import { Button } from './controls.tsx';
import { useTask } from './use-task.ts';

interface ChatPage {
  chats: { id: string; title: string }[];
  cursor?: string;
}

interface ChatListProps {
  chatId: string;
  /** The list is reloaded when this changes. */
  revision: number;
  runAction: (action: () => Promise<unknown>) => Promise<void>;
}

const NEW_CHAT_URL = `?${new URLSearchParams({ as: user })}`;

export function ChatList({ chatId, revision, runAction }: ChatListProps) {
  const [list, setList] = useState<ChatPage>();
  const [pageCount, setPageCount] = useState(1);
  const [isInitiallyOpen] = useState(() => matchMedia('(width >= 48rem)').matches);

  async function loadChats(signal?: AbortSignal) {
    let loaded = await getJson<ChatPage>('/chat', signal);
    for (let index = 1; index < pageCount && loaded.cursor; index++) {
      const page = await getJson<ChatPage>(`/chat?cursor=${encodeURIComponent(loaded.cursor)}`, signal);
      loaded = { chats: [...loaded.chats, ...page.chats], cursor: page.cursor };
    }
    setList(loaded);
  }
  const errorText = useTask(loadChats, [revision, pageCount]);

  async function renameChat(currentTitle: string) {
    const title = prompt('Title of this chat', currentTitle);
    if (title === null) return;
    await sendJson('PATCH', getChatPath(chatId), { title: title.trim() || null });
    await loadChats();
  }

  async function deleteChat() {
    if (!confirm('Delete this chat? A refund request that is still waiting is withdrawn.')) return;
    await sendJson('DELETE', getChatPath(chatId));
    location.replace(NEW_CHAT_URL);
  }

  return (
    <nav aria-label="Chats">
      <details open={isInitiallyOpen}>
        <summary>Chats</summary>
        <a className="button" href={NEW_CHAT_URL}>
          New chat
        </a>
        {!list && errorText && <p className="quiet">Your chats could not be loaded.</p>}
        <ul>
          {list?.chats.map(({ id, title }) => (
            <li key={id}>
              <a href={`?${new URLSearchParams({ as: user, chat: id })}`} aria-current={id === chatId && 'page'}>
                {title || 'Untitled'}
              </a>
              {id === chatId && (
                <div className="row">
                  <Button className="small" onClick={() => runAction(() => renameChat(title))}>
                    Rename
                  </Button>
                  <Button className="small" onClick={() => runAction(deleteChat)}>
                    Delete
                  </Button>
                </div>
              )}
            </li>
          ))}
        </ul>
        {list?.cursor && <Button onClick={() => setPageCount(pageCount + 1)}>Older chats</Button>}
      </details>
    </nav>
  );
}
