import { lazy, type ReactNode, Suspense, useCallback, useState } from 'react';

const ImportDialog = lazy(() => import('./import-dialog'));

/** Returns the dialog to draw, and a function that starts an import in it. */
export function useImport(): [dialog: ReactNode, start: (files: FileList | null | undefined) => void] {
  const [batch, setBatch] = useState({ number: 0, files: [] as File[] });
  const start = useCallback((list: FileList | null | undefined) => {
    const files = [...(list ?? [])];
    setBatch(({ number }) => ({ number: number + 1, files }));
  }, []);
  const dialog = batch.files.length > 0 && (
    <Suspense>
      <ImportDialog key={batch.number} files={batch.files} onClose={() => start(null)} />
    </Suspense>
  );
  return [dialog, start];
}
