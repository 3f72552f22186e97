import { generateId } from 'ai';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { getJson, user } from './api.ts';
import { Customer } from './customer.tsx';
import { Manager } from './manager.tsx';
import { useTask } from './use-task.ts';

const SHOPS: Record<string, string> = { north: 'North shop', south: 'South shop' };
const [, role, shop = ''] = /^(customer|manager)@(north|south)$/.exec(user) ?? [];

function LogIn() {
  return (
    <main className="page">
      <h1>Demo log-in</h1>
      <p className="quiet">No passwords: anyone can take any role. Open a customer and a manager in two tabs.</p>
      <div className="columns">
        {Object.entries(SHOPS).map(([id, name]) => (
          <section className="card" key={id}>
            <h2>{name}</h2>
            <div className="row">
              <a className="button primary" href={`?as=customer@${id}`}>
                Customer
              </a>
              <a className="button" href={`?as=manager@${id}`}>
                Manager
              </a>
            </div>
          </section>
        ))}
      </div>
    </main>
  );
}

/** A new chat gets its id in the URL at once, so that a reload opens the same chat. */
function ensureChatId(): string {
  const url = new URL(location.href);
  const chatId = url.searchParams.get('chat') || generateId();
  url.searchParams.set('chat', chatId);
  history.replaceState(null, '', url);
  return chatId;
}

function Header() {
  const [modelName, setModelName] = useState<string>();
  useTask(async (signal) => {
    setModelName((await getJson<{ model?: string }>('/model', signal)).model ?? 'Scripted model');
  }, []);
  return (
    <header>
      <strong>{SHOPS[shop] ?? 'Support desk'}</strong>
      {modelName && <span className="tag model">{modelName}</span>}
      {role && <a href="/">Log out</a>}
    </header>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Header />
    {role === 'customer' && <Customer chatId={ensureChatId()} />}
    {role === 'manager' && <Manager />}
    {!role && <LogIn />}
  </>,
);
