import { ChartColumn, FlaskConical, Inbox, ListTree, MessageSquare, Workflow, Wrench } from 'lucide-react';

/** Each screen is mounted at `/PATH/*`, and its code is loaded on first use. `g` and then `key` opens it. */
export const SCREENS = [
  {
    path: 'chat',
    label: 'Chat',
    key: 'c',
    icon: MessageSquare,
    load: () => import('../screens/chat/screen.tsx'),
  },
  {
    path: 'sessions',
    label: 'Sessions',
    key: 's',
    icon: ListTree,
    load: () => import('../screens/sessions/screen.tsx'),
  },
  { path: 'inbox', label: 'Inbox', key: 'i', icon: Inbox, load: () => import('../screens/inbox/screen.tsx') },
  { path: 'crews', label: 'Crews', key: 'r', icon: Workflow, load: () => import('../screens/crews/screen.tsx') },
  {
    path: 'evaluations',
    label: 'Evaluations',
    key: 'e',
    icon: FlaskConical,
    load: () => import('../screens/evaluations/screen.tsx'),
  },
  {
    path: 'spending',
    label: 'Spending',
    key: 'p',
    icon: ChartColumn,
    load: () => import('../screens/spending/screen.tsx'),
  },
  { path: 'tools', label: 'Tools', key: 't', icon: Wrench, load: () => import('../screens/tools/screen.tsx') },
];
