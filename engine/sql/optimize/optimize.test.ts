import { describe, expect, test } from "vitest";
import { optimized } from "./testing/optimized.ts";

describe("push-filters", () => {
  test("a subquery's filter stays above the aggregate that it reads", () => {
    const plan = optimized(
      "SELECT * FROM (SELECT ak, count(1) AS n FROM a GROUP BY ak) WHERE EXISTS (SELECT 1 FROM b WHERE bk < n)",
    );
    expect(plan).toMatch(/Join LeftSemi.*\n.*Aggregate/);
  });

  test("a filter goes through projections, sorts and unions", () => {
    expect(optimized("SELECT * FROM (SELECT ak + 1 AS k FROM a UNION ALL SELECT bk FROM b SORT BY k) WHERE k > 1"))
      .toMatchInlineSnapshot(`
    "
    Sort [k ASC NULLS FIRST], false
    +- Union false, false
       :- Project [(ak + 1) AS k]
       :  +- Filter (isnotnull(ak) AND ((ak + 1) > 1))
       :     +- Relation [ak,ax]
       +- Project [bk]
          +- Filter (isnotnull(bk) AND (bk > 1))
             +- Relation [bk,bx]
    "
  `);
  });

  test("only conditions on keys go below an aggregate", () => {
    expect(optimized("SELECT * FROM (SELECT ak, count(*) AS n FROM a GROUP BY ak) WHERE ak > 1 AND n > 2"))
      .toMatchInlineSnapshot(`
    "
    Filter (n > 2)
    +- Aggregate [ak], [ak, count(1) AS n]
       +- Project [ak]
          +- Filter (isnotnull(ak) AND (ak > 1))
             +- Relation [ak,ax]
    "
  `);
  });

  test("a filter stays above a limit", () => {
    expect(optimized("SELECT * FROM (SELECT * FROM a LIMIT 3) WHERE ak IS NULL")).toMatchInlineSnapshot(`
    "
    Filter isnull(ak)
    +- GlobalLimit 3
       +- LocalLimit 3
          +- Relation [ak,ax]
    "
  `);
  });

  test("a filter stays above a random column", () => {
    expect(optimized("SELECT * FROM (SELECT ak, rand(1) AS r FROM a) WHERE ak IS NULL")).toMatchInlineSnapshot(`
    "
    Filter isnull(ak)
    +- Project [ak, rand(1) AS r]
       +- Relation [ak,ax]
    "
  `);
  });

  test("an outer join's own condition filters only the side that it pads", () => {
    expect(optimized("SELECT * FROM a LEFT JOIN b ON ax IS NULL AND bx IS NULL")).toMatchInlineSnapshot(`
    "
    Join LeftOuter, isnull(ax)
    :- Relation [ak,ax]
    +- Filter isnull(bx)
       +- Relation [bk,bx]
    "
  `);
  });

  test("a filter that drops padded rows makes an outer join inner", () => {
    expect(optimized("SELECT * FROM a LEFT JOIN b ON ak = bk WHERE bx > 1")).toMatchInlineSnapshot(`
    "
    Join Inner, (ak = bk)
    :- Filter isnotnull(ak)
    :  +- Relation [ak,ax]
    +- Filter ((isnotnull(bx) AND (bx > 1)) AND isnotnull(bk))
       +- Relation [bk,bx]
    "
  `);
  });

  test("joins are reordered to avoid a cross product, and keep their columns' order", () => {
    expect(optimized("SELECT * FROM a, c, b WHERE ak = bk AND bx = ck")).toMatchInlineSnapshot(`
    "
    Project [ak, ax, ck, cs, bk, bx]
    +- Join Inner, (bx = ck)
       :- Join Inner, (ak = bk)
       :  :- Filter isnotnull(ak)
       :  :  +- Relation [ak,ax]
       :  +- Filter (isnotnull(bx) AND isnotnull(bk))
       :     +- Relation [bk,bx]
       +- Filter isnotnull(ck)
          +- Relation [ck,cs]
    "
  `);
  });
});

describe("infer-filters", () => {
  test("a condition on a key holds for the keys that it equals", () => {
    expect(optimized("SELECT ak FROM a JOIN b ON ak = bk JOIN c ON bk = ck WHERE ck = 5")).toMatchInlineSnapshot(`
    "
    Project [ak]
    +- Join Inner, (bk = ck)
       :- Join Inner, (ak = bk)
       :  :- Project [ak]
       :  :  +- Filter ((ak = 5) AND isnotnull(ak))
       :  :     +- Relation [ak,ax]
       :  +- Project [bk]
       :     +- Filter ((bk = 5) AND isnotnull(bk))
       :        +- Relation [bk,bx]
       +- Project [ck]
          +- Filter (isnotnull(ck) AND (ck = 5))
             +- Relation [ck,cs]
    "
  `);
  });

  test("nothing is inferred for the side that an outer join keeps", () => {
    expect(optimized("SELECT ak FROM a LEFT JOIN b ON ak = bk AND bk = 5")).toMatchInlineSnapshot(`
    "
    Project [ak]
    +- Join LeftOuter, (ak = bk)
       :- Project [ak]
       :  +- Relation [ak,ax]
       +- Project [bk]
          +- Filter (isnotnull(bk) AND (bk = 5))
             +- Relation [bk,bx]
    "
  `);
  });

  test("each side gets its part of an OR, whose common factor becomes the key", () => {
    expect(optimized("SELECT ak FROM a, b WHERE (ak = bk AND ax = 1 AND bx = 2) OR (ak = bk AND ax = 3 AND bx = 4)"))
      .toMatchInlineSnapshot(`
    "
    Project [ak]
    +- Join Inner, ((ak = bk) AND (((ax = 1) AND (bx = 2)) OR ((ax = 3) AND (bx = 4))))
       :- Filter (((ax = 1) OR (ax = 3)) AND isnotnull(ak))
       :  +- Relation [ak,ax]
       +- Filter (((bx = 2) OR (bx = 4)) AND isnotnull(bk))
          +- Relation [bk,bx]
    "
  `);
  });
});

describe("prune-columns", () => {
  test("a join's sides give only what is needed", () => {
    expect(optimized("SELECT ax FROM a CROSS JOIN b")).toMatchInlineSnapshot(`
    "
    Join Cross
    :- Project [ax]
    :  +- Relation [ak,ax]
    +- Project
       +- Relation [bk,bx]
    "
  `);
  });

  test("a count needs no aggregate or window that is below it", () => {
    expect(
      optimized(
        "SELECT count(*) FROM (SELECT *, rank() OVER (ORDER BY n) FROM (SELECT ak, sum(ax) AS n FROM a GROUP BY ak))",
      ),
    ).toMatchInlineSnapshot(`
    "
    Aggregate [count(1) AS count(1)]
    +- Aggregate [ak]
       +- Project [ak]
          +- Relation [ak,ax]
    "
  `);
  });
});

describe("collapse-projects", () => {
  test("a long chain gets shorter, and does not grow exponentially", () => {
    let sql = "SELECT ak AS k FROM a";
    for (let step = 0; step < 60; step++) sql = `SELECT k + k AS k FROM (${sql})`;
    const plan = optimized(`SELECT * FROM (${sql}) WHERE k > 0`);
    expect(plan.match(/Project/g).length).toBeLessThan(30);
    expect(plan.length).toBeLessThan(20000);
  });

  test("projections merge", () => {
    expect(optimized("SELECT k * 2 AS j FROM (SELECT ak + 1 AS k FROM a)")).toMatchInlineSnapshot(`
    "
    Project [((ak + 1) * 2) AS j]
    +- Relation [ak,ax]
    "
  `);
  });

  test("a column that is used twice is computed once", () => {
    expect(optimized("SELECT k * k AS j FROM (SELECT ak + 1 AS k FROM a)")).toMatchInlineSnapshot(`
    "
    Project [(k * k) AS j]
    +- Project [(ak + 1) AS k]
       +- Relation [ak,ax]
    "
  `);
  });
});

describe("simplify-expressions", () => {
  test("constants fold and negations move inward", () => {
    expect(optimized("SELECT ak FROM a WHERE NOT (ak IS NULL OR ax IS NOT NULL) AND 1 + 1 = 2")).toMatchInlineSnapshot(`
    "
    Project [ak]
    +- Filter (isnotnull(ak) AND isnull(ax))
       +- Relation [ak,ax]
    "
  `);
  });

  test("a condition that is never true leaves nothing to run", () => {
    expect(optimized("SELECT ak FROM a JOIN b ON ak = bk WHERE 1 = 0")).toMatchInlineSnapshot(`
    "
    LocalRelation <empty>, [ak]
    "
  `);
  });

  test("a cast that would fail is left to fail when it runs", () => {
    expect(optimized("SELECT CAST(3000000000 AS INT) AS n FROM a")).toMatchInlineSnapshot(`
    "
    Project [cast(3000000000 as int) AS n]
    +- Relation [ak,ax]
    "
  `);
  });
});

describe("simplify-limits", () => {
  test("limits and offsets merge", () => {
    expect(optimized("SELECT * FROM (SELECT * FROM a LIMIT 10 OFFSET 2) LIMIT 20 OFFSET 3")).toMatchInlineSnapshot(`
    "
    GlobalLimit 7
    +- LocalLimit 7
       +- Offset 5
          +- Relation [ak,ax]
    "
  `);
  });

  test("a limit that cannot bite is dropped", () => {
    expect(optimized("SELECT max(ak) AS m FROM a LIMIT 5")).toMatchInlineSnapshot(`
    "
    Aggregate [max(ak) AS m]
    +- Project [ak]
       +- Relation [ak,ax]
    "
  `);
  });
});

describe("eliminate-sorts", () => {
  test("a sort below a count is dropped", () => {
    expect(optimized("SELECT count(*) AS n FROM (SELECT * FROM a ORDER BY ak)")).toMatchInlineSnapshot(`
      "
      Aggregate [count(1) AS n]
      +- Project
         +- Relation [ak,ax]
      "
    `);
  });

  test("a sort stays below an aggregate that can see it", () => {
    expect(optimized("SELECT collect_list(ak) AS l FROM (SELECT * FROM a ORDER BY ak)")).toMatchInlineSnapshot(`
    "
    Aggregate [collect_list(ak) AS l]
    +- Sort [ak ASC NULLS FIRST], true
       +- Project [ak]
          +- Relation [ak,ax]
    "
  `);
  });
});

describe("replace-set-operations", () => {
  test("EXCEPT is an anti join in which nulls match", () => {
    expect(optimized("SELECT ak FROM a EXCEPT SELECT bk FROM b")).toMatchInlineSnapshot(`
    "
    Aggregate [ak], [ak]
    +- Join LeftAnti, (ak <=> bk)
       :- Project [ak]
       :  +- Relation [ak,ax]
       +- Project [bk]
          +- Relation [bk,bx]
    "
  `);
  });

  test("INTERSECT ALL counts copies", () => {
    expect(optimized("SELECT ak FROM a INTERSECT ALL SELECT bk FROM b")).toMatchInlineSnapshot(`
      "
      Project [ak]
      +- Generate explode(sequence(1, copies)), false, [copy]
         +- Filter (isnotnull(copies) AND (copies > 0))
            +- Aggregate [ak], [ak, least(sum(vcol1), sum(vcol2)) AS copies]
               +- Union false, false
                  :- Project [1 AS vcol1, 0 AS vcol2, ak]
                  :  +- Relation [ak,ax]
                  +- Project [0 AS vcol1, 1 AS vcol2, bk]
                     +- Relation [bk,bx]
      "
    `);
  });
});

describe("rewrite-distinct-aggregates", () => {
  test("one set of distinct arguments is left to the planner", () => {
    expect(optimized("SELECT count(DISTINCT ak) AS n, sum(DISTINCT ak) AS s FROM a")).toMatchInlineSnapshot(`
    "
    Aggregate [count(distinct ak) AS n, sum(distinct ak) AS s]
    +- Project [ak]
       +- Relation [ak,ax]
    "
  `);
  });

  test("two sets expand each row", () => {
    expect(optimized("SELECT count(DISTINCT ak) AS n, count(DISTINCT ax) AS m FROM a")).toMatchInlineSnapshot(`
    "
    Aggregate [count(ak) FILTER (WHERE (gid = 1)) AS n, count(ax) FILTER (WHERE (gid = 2)) AS m]
    +- Aggregate [ak, ax, gid], [ak, ax, gid]
       +- Expand [[ak, null, 1], [null, ax, 2]], [ak, ax, gid]
          +- Relation [ak,ax]
    "
  `);
  });
});

describe("pull-out-row-work", () => {
  test("a sort's random key is computed once, below it", () => {
    expect(optimized("SELECT ak FROM a ORDER BY rand(1)")).toMatchInlineSnapshot(`
    "
    Project [ak]
    +- Sort [_nondeterministic ASC NULLS FIRST], true
       +- Project [ak, rand(1) AS _nondeterministic]
          +- Relation [ak,ax]
    "
  `);
  });

  test("a UDF on one side of a join runs there, and one on both runs after it", () => {
    expect(optimized("SELECT ak FROM a JOIN b ON f(ak) <=> bk AND f(ax + bx) IS NULL")).toMatchInlineSnapshot(`
      "
      Project [ak]
      +- Filter isnull(f((ax + bx)))
         +- Join Inner, (_nondeterministic <=> bk)
            :- Project [ak, ax, f(ak) AS _nondeterministic]
            :  +- Relation [ak,ax]
            +- Relation [bk,bx]
      "
    `);
  });
});

describe("rewrite-subqueries", () => {
  test("EXISTS is a semi join on its correlated conditions", () => {
    expect(optimized("SELECT ax FROM a WHERE EXISTS (SELECT * FROM b WHERE bk = ak AND bx <> ax)"))
      .toMatchInlineSnapshot(`
        "
        Project [ax]
        +- Join LeftSemi, ((bk = ak) AND NOT (bx = ax))
           :- Relation [ak,ax]
           +- Relation [bk,bx]
        "
      `);
  });

  test("NOT IN lets a null match", () => {
    expect(optimized("SELECT ax FROM a WHERE ak NOT IN (SELECT bk FROM b)")).toMatchInlineSnapshot(`
    "
    Project [ax]
    +- Join LeftAnti, ((ak = bk) OR isnull((ak = bk)))
       :- Relation [ak,ax]
       +- Project [bk]
          +- Relation [bk,bx]
    "
  `);
  });

  test("a correlated count is 0 where nothing matches", () => {
    expect(optimized("SELECT (SELECT count(*) FROM b WHERE bk = ak) AS n FROM a")).toMatchInlineSnapshot(`
    "
    Project [coalesce(count, 0) AS n]
    +- Join LeftOuter, (ak = ak)
       :- Project [ak]
       :  +- Relation [ak,ax]
       +- Aggregate [ak], [count(1) AS count, ak]
          +- Project [bk AS ak]
             +- Filter isnotnull(bk)
                +- Relation [bk,bx]
    "
  `);
  });

  test("an inequality below an aggregate joins with the outer values", () => {
    expect(optimized("SELECT (SELECT max(bx) FROM b WHERE bk < ak) AS m FROM a")).toMatchInlineSnapshot(`
    "
    Project [max AS m]
    +- Join LeftOuter, (ak <=> ak)
       :- Project [ak]
       :  +- Relation [ak,ax]
       +- Aggregate [ak], [max(bx) AS max, ak]
          +- Project [bx, ak]
             +- Join Inner, (bk < ak)
                :- Filter isnotnull(bk)
                :  +- Relation [bk,bx]
                +- Aggregate [ak], [ak AS ak]
                   +- Project [ak]
                      +- Filter isnotnull(ak)
                         +- Relation [ak,ax]
    "
  `);
  });

  test("an uncorrelated scalar subquery stays", () => {
    expect(optimized("SELECT ax FROM a WHERE ak > (SELECT max(bk) FROM b)")).toMatchInlineSnapshot(`
    "
    Project [ax]
    +- Filter (isnotnull(ak) AND (ak > scalar-subquery []))
       :  +- Aggregate [max(bk) AS max(bk)]
       :     +- Project [bk]
       :        +- Relation [bk,bx]
       +- Relation [ak,ax]
    "
  `);
  });
});
