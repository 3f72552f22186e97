import './ui/tokens.css';
import './ui/base.css';
import './ui/components.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { HashRouter } from 'react-router';
import { queryClient } from './api/queries.ts';
import { Shell } from './shell/shell.tsx';
import { initializeTheme } from './ui/theme.ts';

initializeTheme();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <HashRouter useTransitions={false}>
      <Shell />
    </HashRouter>
  </QueryClientProvider>,
);
