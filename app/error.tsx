'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty } from '@/components/ui/states';

export default function ScreenError({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return (
    <Empty title="This screen could not be drawn" action={<Button onClick={reset}>Try again</Button>}>
      Your connections and traces are not affected. The cause: {error.message}
    </Empty>
  );
}
