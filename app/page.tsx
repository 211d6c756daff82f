"use client";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";

// Monaco needs a browser from the moment it loads.
const Workbench = dynamic(() => import("../components/notebook/workbench.tsx"), { ssr: false });

export default function Page(): ReactNode {
  return <Workbench />;
}
