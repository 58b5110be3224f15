import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ScriptsScreen } from '@/components/scripts/scripts-screen';

export const metadata: Metadata = { title: 'Scripts' };

export default function Page(): ReactNode {
  return <ScriptsScreen />;
}
