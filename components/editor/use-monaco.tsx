import { type ReactNode, useEffect, useState } from 'react';
import { Loading, ProblemView } from '@/components/ui/states';
import { useTheme } from '@/components/ui/use-theme';

export type LoadedMonaco = typeof import('./monaco');

const NOT_LOADED = {
  message: 'The editor could not be loaded.',
  hint: 'Check that Loupe is running, then reload the page.',
};

/** Loads Monaco on first use and keeps it in the page's theme. Until it is there, `standIn` says why not. */
export function useMonaco(): { loaded?: LoadedMonaco; standIn: ReactNode } {
  const [loaded, setLoaded] = useState<LoadedMonaco | 'failed'>();
  const theme = useTheme();
  useEffect(() => {
    import('./monaco').then(
      (module) => {
        module.applyTheme(theme);
        setLoaded(module);
      },
      () => setLoaded('failed'),
    );
  }, [theme]);
  if (loaded === 'failed') return { standIn: <ProblemView problem={NOT_LOADED} className="m-3" /> };
  return { loaded, standIn: !loaded && <Loading>Loading the editor…</Loading> };
}
