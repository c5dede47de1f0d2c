// Allocates from many stacks until the trace that it streams has this size: Recorded FILE MEGABYTES.
using System;
using System.IO;
using System.Runtime.CompilerServices;

static class Recorded
{
    static readonly object[] Recent = new object[256];

    static void Main(string[] args)
    {
        for (int round = 0; new FileInfo(args[0]).Length < long.Parse(args[1]) * 1e6; round++)
        {
            for (int at = 0; at < Recent.Length; at++) Recent[at] = Branch(6, round + at);
        }
        Console.WriteLine(GC.CollectionCount(0));
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static object Branch(int depth, int path)
    {
        // The runtime samples every 100 KB, and this is the most that is not a large object.
        if (depth == 0) return GC.AllocateUninitializedArray<byte>(80_000);
        if (path % 2 == 0) return Branch(depth - 1, path / 2);
        return Branch(depth - 1, path / 2);
    }
}
