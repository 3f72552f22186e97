import './sessions.css';
import { Route, Routes } from 'react-router';
import { getSessionPath } from '../../api/sessions.ts';
import { Screen } from '../../ui/layout.tsx';
import { ComparisonView } from './comparison.tsx';
import { SessionList } from './session-list.tsx';
import { SessionView } from './session-view.tsx';

export default function SessionsScreen() {
  return (
    <Routes>
      <Route
        index
        element={
          <Screen title="Sessions" description="Every conversation in the store, most recently updated first">
            <SessionList getLink={getSessionPath} canSelectStore />
          </Screen>
        }
      />
      <Route path=":id" element={<SessionView />} />
      <Route path=":id/compare" element={<ComparisonView />} />
    </Routes>
  );
}
