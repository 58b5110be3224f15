import { Activity, MessageCircleQuestion } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { plural } from '@/lib/format';
import { Button } from '../ui/button';
import { ProblemView, Spinner } from '../ui/states';
import { useActivity } from './use-activity';

const ActivityPanel = lazy(() => import('./activity-panel'));

/** Keeps running calls in sight on every screen. A server's question opens the panel by itself. */
export function ActivityButton(): ReactNode {
  const activity = useActivity();
  const [isPinned, setPinned] = useState(false);
  const [lastDismissed, setLastDismissed] = useState(0);
  const running = activity.calls.filter(({ isDone }) => !isDone).length;
  const newestQuestion = activity.questions.at(-1)?.id ?? 0;
  const isOpen = isPinned || newestQuestion > lastDismissed;
  const close = (): void => {
    setPinned(false);
    setLastDismissed(newestQuestion);
  };
  const asks = activity.questions.length;
  return (
    <>
      <Button
        variant={asks > 0 ? 'primary' : 'ghost'}
        aria-expanded={isOpen}
        onClick={isOpen ? close : () => setPinned(true)}
      >
        {asks > 0 && <MessageCircleQuestion size={14} aria-hidden />}
        {asks === 0 && (running > 0 ? <Spinner /> : <Activity size={14} aria-hidden />)}
        Activity
        {asks + running > 0 && (
          <span className="font-normal">· {asks > 0 ? plural(asks, 'question') : `${running} active`}</span>
        )}
      </Button>
      <Suspense>{isOpen && <ActivityPanel activity={activity} onClose={close} />}</Suspense>
      {activity.storageProblem && (
        <ProblemView
          problem={activity.storageProblem}
          className="fixed bottom-3 left-3 z-50 max-w-lg border shadow-lg"
        />
      )}
    </>
  );
}
