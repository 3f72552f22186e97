import './shell.css';
import { useQuery } from '@tanstack/react-query';
import { Compass, Moon, Sun } from 'lucide-react';
import { type ComponentType, useEffect, useRef } from 'react';
import { Navigate, NavLink, Route, Routes, useLocation } from 'react-router';
import { Button, IconButton } from '../ui/button.tsx';
import { Screen } from '../ui/layout.tsx';
import { EmptyState, QueryView } from '../ui/states.tsx';
import { setTheme, useTheme } from '../ui/theme.ts';
import { ErrorBoundary } from './error-boundary.tsx';
import logoUrl from './logo.svg';
import { ProjectBanner, usePolledProject } from './project-status.tsx';
import { SCREENS } from './screens.ts';
import { Shortcuts } from './shortcuts.tsx';
import { InboxCount, ProjectLabel } from './sidebar-status.tsx';

function ThemeButton() {
  const nextTheme = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <IconButton
      label={`Use the ${nextTheme} theme`}
      icon={nextTheme === 'dark' ? Moon : Sun}
      onClick={() => setTheme(nextTheme)}
    />
  );
}

const NotFoundScreen = () => (
  <Screen title="Not found">
    <EmptyState icon={Compass} title="No view has this address">
      Select a screen in the navigation.
    </EmptyState>
  </Screen>
);

/** Not `React.lazy`, whose fallback stays for at least 300 ms. */
function LazyScreen({ path, load }: { path: string; load: () => Promise<{ default: ComponentType }> }) {
  const query = useQuery({
    queryKey: ['screen', path],
    queryFn: load,
    staleTime: 'static',
    gcTime: Number.POSITIVE_INFINITY,
    throwOnError: true,
  });
  return <QueryView query={query}>{({ default: View }) => <View />}</QueryView>;
}

const ScreenRoutes = () => (
  <Routes>
    <Route index element={<Navigate to="/chat" replace />} />
    {SCREENS.map(({ path, load }) => (
      <Route
        key={path}
        path={`${path}/*`}
        element={
          <ErrorBoundary key={path}>
            <LazyScreen path={path} load={load} />
          </ErrorBoundary>
        }
      />
    ))}
    <Route path="*" element={<NotFoundScreen />} />
  </Routes>
);

export function Shell() {
  const projectQuery = usePolledProject();
  const screenPath = useLocation().pathname.split('/')[1] || 'chat';
  // The first screen's code loads while the project does. `LazyScreen` reports a failure.
  useEffect(
    () =>
      void SCREENS.find(({ path }) => path === screenPath)
        ?.load()
        .catch(() => {}),
    [screenPath],
  );
  const mainRef = useRef<HTMLElement>(null);
  return (
    <div className="shell">
      <header className="sidebar">
        <span className="skip-link">
          <Button onClick={() => mainRef.current?.focus()}>Skip to content</Button>
        </span>
        <div className="brand">
          <img src={logoUrl} alt="" width={26} height={26} />
          <span className="sidebar-label">
            Keelson <span className="muted">Studio</span>
          </span>
        </div>
        <nav aria-label="Screens">
          {SCREENS.map(({ path, label, icon: Icon }) => (
            <NavLink key={path} to={`/${path}`} className="nav-link" title={label}>
              <Icon />
              <span className="sidebar-label">{label}</span>
              {path === 'inbox' && projectQuery.data && <InboxCount />}
            </NavLink>
          ))}
        </nav>
        <div className="sidebar-footer">
          {projectQuery.data && <ProjectLabel project={projectQuery.data} />}
          <ThemeButton />
          <Shortcuts />
        </div>
      </header>
      <main ref={mainRef} tabIndex={-1}>
        {projectQuery.data ? (
          <>
            <ProjectBanner project={projectQuery.data} error={projectQuery.error} />
            <ScreenRoutes />
          </>
        ) : (
          <Screen title="Connecting">
            <QueryView query={projectQuery}>{() => null}</QueryView>
          </Screen>
        )}
      </main>
    </div>
  );
}
