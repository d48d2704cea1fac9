# Short typed questions: arithmetic, equations, rounding, factors, sequences and quadratics.
lists:
  mul: × | × | * | x | ·
  div: ÷ | ÷ | /
  sq: ² | ^2
  blank: __ | □ | ___ | _
  solve: "solve | solve | solve: | solve for {v}: | solve the equation | find {v}: | find {v} if | find the value of {v} in | solve for {v} in"
rules:
  plus:
    let: K=1..25
    say: |
      + {K} => +K
      - {K} => -K
  lin:
    let: K=2..12 L=1..30
    say: |
      {K}{v} <plus> => K*a<plus>
      {K}{v} <plus> => K*a<plus>
      {K}{v} <plus> => K*a<plus>
      {K}{v} <plus> => K*a<plus>
      {v} <plus> => a<plus>
      {L} + {K}{v} => L+K*a
      {L} - {K}{v} => L-K*a
      -{K}{v} <plus> => -K*a<plus>
  bracket:
    let: K=2..9 L=2..5
    say: |
      {K}({v} <plus>) => K*(a<plus>)
      {K}({v} <plus>) => K*(a<plus>)
      {K}({L}{v} <plus>) => K*(L*a<plus>)
      -{K}({v} <plus>) => -K*(a<plus>)
  sign:
    say: |
      + => +
      - => -
  operator:
    say: |
      + => +
      - => -
      {mul} => *
  spoken:
    say: |
      plus => +
      minus => -
      times => *
      multiplied by => *
arithmetic:
  add:
    weight: 3
    let: A=2..99|100..9999 B=2..99|100..9999
    eq: x=A+B
    say: |
      {calc} {A} [+|+|plus] {B}?
      {A} + {B} [=|= ?|]
      [Find|What is] the [sum|total] of {A} and {B}?
      Add {A} [and|to] {B}.
      What number is {B} more than {A}?
      Increase {A} by {B}.
  subtract:
    weight: 3
    let: A=20..99|100..9999 B=2..A-1
    eq: x=A-B
    say: |
      {calc} {A} [-|−|minus|take away] {B}?
      {A} - {B} [=|= ?|]
      [Subtract|Take] {B} from {A}.
      [What is|Find] the difference [between|of] {A} and {B}?
      What [number|] is {B} less than {A}?
      How much [more|greater] is {A} than {B}?
  multiply:
    weight: 3
    let: A=2..20|12..999 B=2..12|11..99
    eq: x=A*B
    say: |
      {calc} {A} [{mul}|times|multiplied by] {B}?
      {A} {mul} {B} [=|= ?|]
      [What is|Find] the product of {A} and {B}?
      Multiply {A} [by|and] {B}.
      How much is {A} [groups|lots] of {B}?
  divide:
    weight: 3
    grade: positive
    let: B=2..12|11..60 q=2..20|10..200 A=B*q|B*q|B*q|B*q+1..B*q+B
    eq: x=A/B
    say: |
      {calc} {A} [{div}|divided by|over] {B}?
      {A} {div} {B} [=|= ?|]
      Divide {A} by {B}.
      [What is|Find] the quotient of {A} and {B}?
      {B} divided into {A} is what?
  goes-into:
    let: B=3..25 q=3..40 A=B*q
    eq: x=A/B
    say: |
      How many times does {B} go into {A}?
      How many {B}s are there in {A}?
      How many groups of {B} make {A}?
      How many times can you subtract {B} from {A}?
  add-many:
    grade: decimal
    let: A=3..900 B=3..900 D=3..900 E=3..99
    say: |
      Add {A}, {B} and {D}. => A+B+D
      [What is|Find] the sum of {A}, {B}, {D} and {E}? => A+B+D+E
      {A} + {B} + {D} + {E} [=|] => A+B+D+E
      {calc} {A} plus {B} plus {D}? => A+B+D
  three-operands:
    weight: 4
    grade: integer
    let: A=2..60 B=2..20 D=2..15
    eq: x=A<operator>B<operator2>D
    say: |
      {calc} {A} <operator> {B} <operator2> {D}?
      {A} <operator> {B} <operator2> {D} [=|= ?|]
      Use the order of operations to find {A} <operator> {B} <operator2> {D}.
      {calc} {A} <spoken> {B} <spoken2> {D}? => A<spoken>B<spoken2>D
  brackets:
    weight: 3
    grade: any
    let: A=2..40 B=2..20 D=2..12 E=2..9
    say: |
      {calc} ({A} <sign> {B}) {mul} {D}? => (A<sign>B)*D
      {D}({A} <sign> {B}) <sign2> {E} => D*(A<sign>B)<sign2>E
      Simplify ({A} <sign> {B}) {mul} ({D} <sign2> {E}). => (A<sign>B)*(D<sign2>E)
      {A} - ({B} <operator> {D}) [=|] => A-(B<operator>D)
      Evaluate ({A} + {B}) {div} {D}. => (A+B)/D
  four-operands:
    weight: 2
    grade: integer
    let: E=2..9 q=2..12 A=E*q B=2..20 D=2..12
    say: |
      {calc} {A} ÷ {E} <sign> {B} {mul} {D}? => A/E<sign>B*D
      {B} {mul} {D} <sign> {A} {div} {E} [=|] => B*D<sign>A/E
      Simplify: {B} <sign> {A} ÷ {E} {mul} {D} => B<sign>A/E*D
      Evaluate {D}{sq} <sign> {B} {mul} {E}. => D^2<sign>B*E
  nested-words:
    weight: 3
    grade: any
    let: A=12..60 B=2..11 D=2..12 E=2..9
    say: |
      Multiply the sum of {A} and {B} by {D}. => (A+B)*D
      Subtract {D} from the product of {A} and {B}. => A*B-D
      What is {D} times the difference [of|between] {A} and {B}? => D*(A-B)
      Divide the sum of {A} and {B} by {D}. => (A+B)/D
      Add the product of {A} and {B} to the product of {D} and {E}. => A*B+D*E
      Take the sum of {B} and {D} away from {A}. => A-(B+D)
  chain-of-steps:
    let: A=20..90
    grade: any
    eq: x=(A<step>)<scale>
    say: |
      Start with {A}, <step> and then <scale>. What do you get?
      Take {A}. First <step>, then <scale>. What is the result?
      What do you get if you begin with {A}, <scale> and then <step>? => A<scale><step>
      A machine is set to <scale> and then <step>. What comes out when {A} goes in? => A<scale><step>
  signed:
    weight: 2
    grade: integer
    let: A=-40..-2 B=2..40 D=-20..-2
    say: |
      {calc} {A} <operator> {B}? => A<operator>B
      {B} <operator> ({D}) [=|] => B<operator>D
      ({A}) <operator> ({D}) [=|= ?|] => A<operator>D
      {calc} {A} <spoken> {D}? => A<spoken>D
      Subtract {D} from {B}. => B-D
  decimals:
    weight: 3
    grade: any
    let: A=1.1..60:0.1|0.11..20:0.01 B=0.2..9.9:0.1|0.05..5:0.05 D.=A*B
    say: |
      {calc} {A} <operator> {B}? => A<operator>B
      {A} <operator> {B} [=|] => A<operator>B
      {calc} {A} <spoken> {B}? => A<spoken>B
      Divide {D} by {B}. => D/B
  square:
    weight: 2
    let: A=2..40
    say: |
      {calc} {A}[{sq}| squared]? => A^2
      [What is|Find] the square of {A}? => A^2
      {calc} {A}[³|^3| cubed]? => A^3
      Find the cube of {A}. => A^3
  power:
    weight: 2
    let: A=2..12 N=4..8 M=2..3
    eq: x=A^N
    say: |
      {calc} {A}^{N}?
      What is {A} [raised|] to the power [of|] {N}?
      {calc} {A} to the {N}th [power|]?
      Simplify {A}^{N} {div} {A}^{M}. => A^N/A^M
  powers-combined:
    grade: any
    let: A=3..15 B=2..12 N=2..4 M=-5..-2
    say: |
      {A}{sq} <sign> {B}{sq} [=|] => A^2<sign>B^2
      What is the sum of the squares of {A} and {B}? => A^2+B^2
      Find the square of the sum of {A} and {B}. => (A+B)^2
      {calc} ({M})^{N}? => M^N
  square-root:
    weight: 2
    grade: positive
    let: q=2..40 A=q^2|q^2|q^2|2..200
    eq: x=sqrt(A)
    say: |
      [What is|Find] the square root of {A}?
      {calc} √{A}?
      sqrt({A})
      [square root of |√]{A} [=|]
  roots-combined:
    grade: integer
    let: p=2..15 q=2..12 A=p^2 B=q^2 D=q^3 K=2..9
    say: |
      {calc} √{A} <operator> √{B}? => sqrt(A)<operator>sqrt(B)
      What is the cube root of {D}? => D^(1/3)
      Find {K} times the square root of {A}. => K*sqrt(A)
      √{A} <sign> {K}² [=|] => sqrt(A)<sign>K^2
  factorial:
    let: A=4..10 B=2..A-1
    say: |
      {calc} {A}!? => A!
      What is {A} factorial? => A!
      Find the factorial of {A}. => A!
      Evaluate {A}!/{B}! => A!/B!
  absolute:
    grade: integer
    let: A=-60..-2 B=2..30 D=B+1..60
    say: |
      What is the absolute value of {A}? => abs(A)
      Evaluate |{B} - {D}|. => abs(B-D)
      Find |{A}| <sign> {B}. => abs(A)<sign>B
      How far is {A} from zero? => abs(A)
  double-half:
    let: A=6..500:2
    say: |
      What is [double|twice] {A}? => 2*A
      [What is|Find] half of {A}? => A/2
      Triple {A}. => 3*A
      Halve {A}. => A/2
  missing-addend:
    weight: 2
    let: A=5..400 B=A+3..A+500
    say: |
      {A} + {blank} = {B} => A+x=B
      Fill in the blank: {blank} + {A} = {B} => x+A=B
      Find the missing number: {B} - {blank} = {A} => B-x=A
      {blank} - {A} = {B}. What number is missing? => x-A=B
  missing-factor:
    let: A=3..15 q=3..25 B=A*q
    say: |
      {A} × {blank} = {B} => A*x=B
      Complete: {blank} × {A} = {B} => x*A=B
      Find the missing number: {B} ÷ {blank} = {A} => B/x=A
      {blank} ÷ {A} = {B}. What goes in the blank? => x/A=B
  substitute:
    weight: 2
    grade: integer
    let: A=-6..12 A!=0 B=2..9 K=2..9 L=2..9 M=1..20
    say: |
      Evaluate {K}{v} <sign> {M} [when|for|if] {v} = {A}. => a=A;x=K*a<sign>M
      If a = {A} and b = {B}, what is {K}a <sign> {L}b? => a=A;b=B;x=K*a<sign>L*b
      Find the value of {v}{sq} <sign> {K}{v} <sign2> {M} when {v} = {A}. => a=A;x=a^2<sign>K*a<sign2>M
      If f(x) = {K}x <sign> {M}, [what is|find] f({A})? => a=A;x=K*a<sign>M
equation:
  one-step:
    weight: 2
    grade: integer
    let: R=-10..60 K=2..12 q=-9..20 S=K*q
    say: |
      {solve} {v} <plus> = {R} => a<plus>=R
      {solve} {K}{v} = {S} => K*a=S
      {solve} {v}/{K} = {R} => a/K=R
      If {v} <plus> = {R}, what is {v}? => a<plus>=R
  two-step:
    weight: 6
    grade: integer
    let: a=-9..20 R=<lin>
    eq: <lin>=R
    say: |
      {solve} <lin> = {R}[.|]
      <lin> = {R}
      If <lin> = {R}, [what is|what is the value of|find] {v}?
      <lin> = {R}[, find {v}|. What is {v}?|, {v} = ?|. Solve for {v}.]
      {solve} {R} = <lin> => R=<lin>
  two-step-loose:
    weight: 2
    grade: any
    let: R=-20..60
    eq: <lin>=R
    say: |
      {solve} <lin> = {R}
      What value of {v} makes <lin> = {R} true?
      For what {v} is <lin> equal to {R}?
      Find the solution of <lin> = {R}.
  both-sides:
    weight: 4
    grade: any
    eq: <lin>=<lin2>
    say: |
      {solve} <lin> = <lin2>[.|]
      <lin> = <lin2>
      For what value of {v} are <lin> and <lin2> equal?
      If <lin> = <lin2>, what is {v}?
  distribute:
    weight: 3
    grade: integer
    let: a=-9..15 R=<bracket> S=<bracket><plus>
    say: |
      {solve} <bracket> = {R} => <bracket>=R
      <bracket> <plus> = {S} => <bracket><plus>=S
      What is {v} if <bracket> = {R}? => <bracket>=R
      Expand and solve: <bracket> <plus> = {S} => <bracket><plus>=S
  distribute-sides:
    weight: 3
    grade: any
    say: |
      {solve} <bracket> = <lin> => <bracket>=<lin>
      {solve} <bracket> = <bracket2> => <bracket>=<bracket2>
      <lin> = <bracket> <plus> => <lin>=<bracket><plus>
      Find {v} such that <bracket> <plus> = <lin>. => <bracket><plus>=<lin>
  like-terms:
    grade: any
    let: K=3..12 L=2..9 K!=L R=-10..90
    say: |
      {solve} {K}{v} <sign> {L}{v} = {R} => K*a<sign>L*a=R
      {solve} <lin> <sign> {L}{v} = {R} => <lin><sign>L*a=R
      Combine like terms and solve {K}{v} <plus> - {L}{v} <plus2> = {R}. => K*a<plus>-L*a<plus2>=R
      {K}{v} = {R} <sign> {L}{v} => K*a=R<sign>L*a
  with-fractions:
    weight: 3
    grade: any
    let: K=2..9 L=2..9 R=2..20 F/={frac}
    say: |
      {solve} {v}/{K} <plus> = {R} => a/K<plus>=R
      {solve} (<lin>)/{K} = {R} => (<lin>)/K=R
      {v}/{K} <sign> {v}/{L} = {R} => a/K<sign>a/L=R
      {solve} ({F}){v} <plus> = {R} => F*a<plus>=R
      {solve} ({v} <plus>)/{K} = ({v} <plus2>)/{L} => (a<plus>)/K=(a<plus2>)/L
  with-decimals:
    grade: any
    let: K=0.2..4.8:0.1 L=0.5..9.5:0.1 q=2..20 R.=K*q+L
    say: |
      {solve} {K}{v} + {L} = {R} => K*a+L=R
      {K}{v} - {L} = {R} => K*a-L=R
      What is {v} when {v} + {L} = {R}? => a+L=R
      {solve} {K}({v} + {L}) = {R} => K*(a+L)=R
  proportion:
    weight: 2
    grade: positive
    let: A={ratio_a} B={ratio_b} m=2..12 D=B*m E=A*m
    say: |
      {solve} {v}/{D} = {A}/{B} => a/D=A/B
      Solve the proportion {A}/{B} = {E}/{v}. => A/B=E/a
      Find {v} if {A}:{B} = {v}:{D}. => A/B=a/D
      {A} is to {B} as {E} is to what number? => A/B=E/a
  solve-then-evaluate:
    grade: integer
    let: a=-5..15 R=<lin>
    eq: <lin>=R;x=<lin2>
    say: |
      If <lin> = {R}, what is [the value of|] <lin2>?
      Given <lin> = {R}, find <lin2>.
      Suppose <lin> equals {R}. Evaluate <lin2>.
      What is <lin2> when <lin> = {R}?
  system:
    weight: 4
    grade: integer
    with: p q = x; y | x; y | x; y | a; b | m; n
    let: a=-6..12 b=-6..12 K=2..7 L=2..7 M=2..7 N=2..7 R=K*a<sign>L*b S=M*a<sign2>N*b
    eq: K*a<sign>L*b=R;M*a<sign2>N*b=S
    ask: &system |
      Find {p} and {q}. => a b
      Solve [the system|for {p} and {q}|for both unknowns]. => a b
      [What is|Find] {p}? => a
      [What is|Find] [the value of|] {q}? => b
      What is {p} + {q}? => a+b
    say: |
      {K}{p} <sign> {L}{q} = {R} and {M}{p} <sign2> {N}{q} = {S}.
      You are given {K}{p} <sign> {L}{q} = {R}, {M}{p} <sign2> {N}{q} = {S}.
      Solve [the system|the simultaneous equations|by elimination]: {K}{p} <sign> {L}{q} = {R}[,|;| and] {M}{p} <sign2> {N}{q} = {S} => a b
      {K}{p} <sign> {L}{q} = {R}[,|;] {M}{p} <sign2> {N}{q} = {S} => a b
  system-simple:
    weight: 2
    grade: integer
    with: p q = x; y | x; y | x; y | a; b
    let: a=-3..25 b=-3..20 K=2..5 R=a+b S=a-b T=K*a<sign>b
    eq: a+b=R;a-b=S
    ask: *system
    say: |
      {p} + {q} = {R} and {p} - {q} = {S}.
      The numbers {p} and {q} satisfy {p} + {q} = {R} and {p} - {q} = {S}.
      Solve {p} + {q} = {R}, {K}{p} <sign> {q} = {T}. => x+y=R;K*x<sign>y=T
      Find {p} and {q} if {K}{p} <sign> {q} = {T} and {p} - {q} = {S}. => K*x<sign>y=T;x-y=S
  system-substitution:
    weight: 2
    grade: integer
    let: a=-5..12 K=2..6 b=K*a<plus> L=2..6 M=2..5 R=L*a+M*b S=a+b
    say: |
      Solve by substitution: y = {K}x <plus>, {L}x + {M}y = {R} => y=K*x<plus>;L*x+M*y=R
      If y = {K}x <plus> and x + y = {S}, find x and y. => y=K*x<plus>;x+y=S
      If y = {K}x <plus> and x + y = {S}, what is y? => x=K*a<plus>;a+x=S
      Where do the lines y = {K}x <plus> and {L}x + {M}y = {R} cross? => y=K*x<plus>;L*x+M*y=R
  system-three:
    grade: integer
    let: a=-3..9 b=-3..9 c=-3..9 K=2..4 L=2..4 R=a+b+c S=K*a-b+c T=a+L*b-c
    eq: a+b+c=R;K*a-b+c=S;a+L*b-c=T
    say: |
      Solve x + y + z = {R}, {K}x - y + z = {S}, x + {L}y - z = {T}. => a b c
      Find x, y and z: x + y + z = {R}; {K}x - y + z = {S}; x + {L}y - z = {T} => a b c
      If x + y + z = {R}, {K}x - y + z = {S} and x + {L}y - z = {T}, what is z? => c
      Given a + b + c = {R}, {K}a - b + c = {S} and a + {L}b - c = {T}, find a. => a
  slope:
    grade: any
    let: A=-6..6 B=-9..9 D=A+1..12 E=-9..15
    eq: x=(E-B)/(D-A)
    say: |
      [Find|What is] the slope of the line through ({A}, {B}) and ({D}, {E})?
      A line passes through the points ({A}, {B}) and ({D}, {E}). What is its [slope|gradient]?
      slope between ({A}, {B}) and ({D}, {E})
      When x is {A}, y is {B}, and when x is {D}, y is {E}. Find the rate of change of y.
  variation:
    grade: positive
    let: A=2..12 k=2..9 B=A*k D=2..20
    say: |
      y varies directly with x, and y = {B} when x = {A}. Find y when x = {D}. => B=a*A;x=a*D
      y is proportional to x. If y is {B} when x is {A}, what is y when x is {D}? => B=a*A;x=a*D
      y varies inversely with x, and y = {B} when x = {A}. Find y when x = {D}. => B=a/A;x=a/D
      If y = kx and y = {B} when x = {A}, what is k? => B=x*A
rounding:
  round-whole:
    weight: 3
    with: place places = ten; -1 | hundred; -2 | thousand; -3 | 10; -1 | 100; -2
    let: A=1001..9999|1001..99999
    eq: x=round(A,{places})
    say: |
      Round {A} to the nearest {place}.
      What is {A} [rounded|] to the nearest {place}?
      A {event} drew {A} people. What is that number to the nearest {place}?
      To the nearest {place}, {A} is about what?
  round-decimal:
    weight: 2
    grade: positive
    with: place places = the nearest tenth; 1 | the nearest hundredth; 2 | one decimal place; 1 | 2 decimal places; 2 | two decimal places; 2
    let: A=1.001..99.999:0.001
    eq: x=round(A,{places})
    say: |
      Round {A} to {place}.
      What is {A} rounded to {place}?
      A sample weighs {A} grams. Give its weight to {place}.
      Write {A} correct to {place}.
  round-to-unit:
    let: A=1.01..300:0.01 B$=2..90:0.01
    eq: x=round(A)
    say: |
      Round {A} to the nearest whole number.
      What is {A} to the nearest integer?
      A {item} costs {B}. What is that to the nearest dollar? => round(B)
      A path is {A} meters long. Round its length to the nearest meter.
  estimate:
    let: A=310..990 B=110..290 D=12..89 E=12..89
    say: |
      Estimate {A} + {B} by rounding each number to the nearest hundred. => round(A,-2)+round(B,-2)
      Round {A} and {B} to the nearest ten and then subtract the second from the first. => round(A,-1)-round(B,-1)
      Estimate {D} × {E} by first rounding both to the nearest ten. => round(D,-1)*round(E,-1)
      Add {A} and {B}, then round the sum to the nearest hundred. => round(A+B,-2)
  round-quotient:
    grade: positive
    let: A=10..200 B=3|6|7|9|11|13
    say: |
      Divide {A} by {B} and round to two decimal places. => round(A/B,2)
      What is {A} ÷ {B} to the nearest tenth? => round(A/B,1)
      {B} friends share a bill of ${A}. What does each pay, to the nearest cent? => round(A/B,2)
      {name} drove {A} miles on {B} gallons. How many miles per gallon is that, to the nearest whole number? => round(A/B)
factors:
  gcd:
    weight: 3
    let: g=2..18 A=g*{ratio_a}*2|g*{ratio_a} B=g*{ratio_b} A>3
    eq: x=gcd(A,B)
    say: |
      [What is|Find] the [greatest common factor|greatest common divisor|highest common factor] of {A} and {B}?
      [What is the|Find the|] [GCF|GCD|HCF] of {A} and {B}?
      What is the largest number that divides both {A} and {B} [exactly|evenly|]?
      Find the biggest factor shared by {B} and {A}. => gcd(B,A)
  lcm:
    weight: 3
    let: A=3..24 B=4..36
    eq: x=lcm(A,B)
    say: |
      [What is|Find] the [least|lowest|smallest] common multiple of {A} and {B}?
      [What is the|Find the|] LCM of {A} and {B}?
      What is the smallest positive number divisible by both {A} and {B}?
      Find the least common denominator of 1/{A} and 1/{B}.
  gcd-three:
    let: g=2..15 p=2..5 q=3..8 r=5..11 A=g*p B=g*q D=g*r
    eq: x=gcd(A,B,D)
    say: |
      Find the greatest common factor of {A}, {B} and {D}.
      What is the HCF of {A}, {B} and {D}?
      Ropes of {A} m, {B} m and {D} m are cut into equal pieces with no waste. What is the greatest possible length of a piece?
      {name} packs {A} pens, {B} pencils and {D} erasers into identical kits, using everything. What is the most kits {he} can make?
  lcm-three:
    let: A=2..8 B=4..15 D=6..20
    eq: x=lcm(A,B,D)
    say: |
      Find the [LCM|least common multiple] of {A}, {B} and {D}.
      Three bells ring every {A}, {B} and {D} minutes. They have just rung together. After how many minutes will they next ring together?
      What is the smallest number of {things} that can be split evenly into groups of {A}, {B} or {D}?
      Which is the least positive number that {A}, {B} and {D} all divide?
  gcd-story:
    weight: 2
    let: g=4..16 A=g*{ratio_a} B=g*{ratio_b}
    eq: x=gcd(A,B)
    say: |
      {name} has {A} {things} and {B} {things2}. {he} wants to make identical bags with nothing left over. What is the greatest number of bags {he} can make?
      Two ribbons of {A} cm and {B} cm are cut into pieces of equal length with none left. How long can the pieces be at most?
      A floor {A} dm by {B} dm is covered with equal square tiles, none cut. What is the side of the largest tile that works?
      {A} boys and {B} girls stand in rows of equal size, with only boys or only girls in a row. What is the largest possible number in a row?
  lcm-story:
    weight: 2
    let: A=4..18 B=6..30
    eq: x=lcm(A,B)
    say: |
      One bus leaves every {A} minutes and another every {B} minutes. They have just left together. In how many minutes will they do so again?
      {name} swims every {A} days and {name2} every {B} days. Both swam today. After how many days will they next swim on the same day?
      Cups come in packs of {A} and lids in packs of {B}. What is the least number of cups to buy to have equally many of each?
      Two lights flash every {A} and {B} seconds. How many seconds pass between the times that they flash together?
  lcm-remainder:
    let: A=4..9 B=5..15 R=1..3
    eq: x=lcm(A,B)+R
    say: |
      What is the smallest number above {R} that leaves a remainder of {R} when divided by {A} or by {B}?
      When {name} counts {his} {things} by {A}s or by {B}s, {he} always has {R} left. {he} has more than {R}. What is the fewest {he} can have?
      A band marches in rows of {A} or rows of {B}, each time with {R} left over. What is its smallest possible size?
      Find the least number greater than {B} that gives remainder {R} on division by both {A} and {B}.
  multiples:
    let: K=3..15 N=4..19 A=50..500
    say: |
      What is the {N}th multiple of {K}? => N*K
      How many multiples of {K} are there from 1 to {A}? => floor(A/K)
      What is the largest multiple of {K} that is not more than {A}? => floor(A/K)*K
      Find the smallest multiple of {K} greater than {A}. => (floor(A/K)+1)*K
  gcd-lcm-product:
    let: G=2..12 p={ratio_a} q={ratio_b} p>1 L=G*p*q A=G*p
    eq: A*x=G*L
    say: |
      The HCF of two numbers is {G} and their LCM is {L}. One number is {A}. Find the other.
      Two numbers have a greatest common factor of {G} and a least common multiple of {L}. If one is {A}, what is the other?
      The GCD of {A} and n is {G}, and their LCM is {L}. What is n?
      Which number has, with {A}, a highest common factor of {G} and a lowest common multiple of {L}?
sequence:
  next-arithmetic:
    weight: 2
    grade: integer
    let: A=1..60 d=2..15|-9..-2 B=A+d D=B+d E=D+d
    eq: x=E+(B-A)
    say: |
      What [number|] comes next: {A}, {B}, {D}, {E}[, ...|]?
      Find the next term of the sequence {A}, {B}, {D}, {E}.
      Continue the pattern with one more number: {A}, {B}, {D}, {E}, __
      {name} counts {A}, {B}, {D}, {E}. Which number will {he} say next?
  next-geometric:
    let: A=1..9 r=2..5 B=A*r D=B*r E=D*r
    eq: x=E*(B/A)
    say: |
      What comes next: {A}, {B}, {D}, {E}?
      Find the next term of the geometric sequence {A}, {B}, {D}, {E}, ...
      A video got {A}, {B}, {D} and {E} views in its first four hours. If the pattern continues, how many does it get in the next hour?
      Give the next number in the pattern {A}, {B}, {D}, {E}.
  nth-from-list:
    weight: 2
    grade: integer
    let: A=1..40 d=2..12|-7..-2 B=A+d D=B+d N=8..60
    eq: x=A+(N-1)*(B-A)
    say: |
      [What is|Find] the {N}th term of the [arithmetic|] sequence {A}, {B}, {D}, ...?
      A pattern starts {A}, {B}, {D} and goes on by equal steps. What is the {N}th number?
      For the progression {A}, {B}, {D}, ... find term number {N}.
      {name} writes {A}, {B}, {D} and so on. Which number is in position {N}?
  nth-from-rule:
    weight: 2
    let: A=3..40 D=2..9 N=6..30
    eq: x=A+(N-1)*D
    say: |
      An arithmetic sequence has first term {A} and common difference {D}. Find the {N}th term.
      The first row of a {venue} has {A} seats, and each row has {D} more than the one before. How many seats are in row {N}?
      {name} does {A} push-ups on the first day and {D} more each day than the day before. How many does {he} do on day {N}?
      The first figure of a pattern uses {A} sticks. Each new figure needs {D} more. How many sticks are in the {N}th figure?
  which-term:
    let: A=1..20 d=2..9 B=A+d D=B+d n=10..60 L=A+(n-1)*d
    eq: A+(x-1)*(B-A)=L
    say: |
      Which term of the sequence {A}, {B}, {D}, ... is {L}?
      How many terms are in the list {A}, {B}, {D}, ..., {L}?
      Houses are numbered {A}, {B}, {D} and so on up to {L}. How many houses are there?
      In what position does {L} appear in the pattern {A}, {B}, {D}, ...?
  sum-range:
    weight: 2
    let: N=10..200 A=2..N-5
    say: |
      What is the sum of the [whole numbers|integers|numbers] from 1 to {N}? => sum(k,1,N,k)
      Find 1 + 2 + 3 + ... + {N}. => sum(k,1,N,k)
      Add all the integers from {A} to {N}. => sum(k,A,N,k)
      Find the sum of the first {N} [positive integers|natural numbers]. => sum(k,1,N,k)
  sum-special:
    let: N=5..40 K=3..9
    say: |
      What is the sum of the first {N} odd numbers? => sum(k,1,N,2*k-1)
      Add up the first {N} positive even numbers. => sum(k,1,N,2*k)
      Find the sum of the first {N} multiples of {K}. => sum(k,1,N,K*k)
      Find the sum of the squares of the numbers from 1 to {N}. => sum(k,1,N,k^2)
  sum-arithmetic:
    let: A=3..30 D=2..8 N=6..25 B=A+D E=B+D
    eq: x=sum(k,1,N,A+(k-1)*D)
    say: |
      Find the sum of the first {N} terms of an arithmetic sequence with first term {A} and common difference {D}.
      A hall has {N} rows. The first has {A} seats and each next row has {D} more. How many seats are there {all}?
      {name} saves ${A} in the first week and each week ${D} more than the week before. How much has {he} saved after {N} weeks?
      What is the sum of the first {N} terms of {A}, {B}, {E}, ...? => sum(k,1,N,A+(k-1)*(B-A))
  growth:
    weight: 2
    let: A=2..50 N=4..9 R=2..4 B=A*R D=B*R
    say: |
      A culture starts with {A} cells and doubles every hour. How many cells are there after {N} hours? => A*2^N
      A geometric sequence has first term {A} and common ratio {R}. Find the {N}th term. => A*R^(N-1)
      What is the {N}th term of {A}, {B}, {D}, ...? => A*(B/A)^(N-1)
      A pond has {A} lily pads, and their number triples each week. How many will there be in {N} weeks? => A*3^N
  halving:
    like: growth
    let: N=2..6 q=1..12 A=q*2^N H=2..9 T=N*H
    say: |
      A ball is dropped from {A} cm and bounces to half its height each time. How high is it after bounce number {N}? => A*(1/2)^N
      A sample of {A} grams halves every {H} days. How much is left after {T} days? => A*(1/2)^(T/H)
      A contest starts with {A} players, and half drop out in each round. How many remain after {N} rounds? => A*(1/2)^N
      Start with {A} and halve it {N} times. What do you get? => A*(1/2)^N
quadratic:
  quadratic-standard:
    weight: 3
    grade: integer
    let: p=1..9 q=p+1..12 S=p+q M=p*q D=q-p D>1
    say: |
      {solve} {v}{sq} - {S}{v} + {M} = 0 => a^2-S*a+M=0
      [Find the roots of|Solve by factoring:] {v}{sq} + {S}{v} + {M} = 0 => a^2+S*a+M=0
      {v}{sq} <sign> {D}{v} - {M} = 0 => a^2<sign>D*a-M=0
      What are the solutions of {v}{sq} <sign> {D}{v} = {M}? => a^2<sign>D*a=M
  quadratic-one-root:
    grade: integer
    let: p=1..9 q=p+2..12 S=p+q M=p*q D=q-p
    say: |
      Find the positive solution of {v}{sq} <sign> {D}{v} - {M} = 0. => x^2<sign>D*x-M=0;x>0
      What is the negative root of {v}{sq} <sign> {D}{v} - {M} = 0? => x^2<sign>D*x-M=0;x<0
      If {v} > 0 and {v}({v} + {D}) = {M}, what is {v}? => x>0;x*(x+D)=M
      Solve {v}{sq} = {D}{v} + {M} for positive {v}. => x^2=D*x+M;x>0
  quadratic-leading:
    grade: any
    let: K=2..5 p=1..7 q=1..6 S=K*q+p M=p*q D=K*q-p D>1
    say: |
      {solve} {K}{v}{sq} - {S}{v} + {M} = 0 => K*a^2-S*a+M=0
      Use the quadratic formula to solve {K}{v}{sq} + {S}{v} + {M} = 0. => K*a^2+S*a+M=0
      Find the zeros of {K}{v}{sq} <sign> {D}{v} - {M}. => K*a^2<sign>D*a-M=0
      {solve} ({K}{v} <plus>)({v} <plus2>) = 0 => (K*a<plus>)*(a<plus2>)=0
  square-equals:
    weight: 2
    grade: integer
    let: p=2..15 A=p^2 K=2..9 B=K*A D=A+K
    say: |
      {solve} {v}{sq} = {A} => a^2=A
      {solve} {K}{v}{sq} = {B} => K*a^2=B
      The square of a positive number is {A}. <which> => x^2=A;x>0
      {K} more than the square of a number is {D}. What could the number be? => x^2+K=D
      {solve} ({v} - {K}){sq} = {A} => (a-K)^2=A
  root-equation:
    let: R=2..12 K=1..20 K<R^2
    say: |
      {solve} √({v} + {K}) = {R} => sqrt(a+K)=R
      The square root of a number is {R}. <which> => sqrt(a)=R
      {solve} sqrt({v} - {K}) = {R} => sqrt(a-K)=R
      The square root of {K} more than a number equals {R}. <which> => sqrt(a+K)=R
  number-and-square:
    weight: 2
    grade: integer
    let: p=3..14 K=2..6 A=p^2+p B=p^2-K*p B>0 D=p^2+K*p
    say: |
      The sum of a positive number and its square is {A}. <which> => x+x^2=A;x>0
      The square of a number is {B} more than {K} times the number. Find all such numbers. => x^2=K*x+B
      When {K} times a positive number is added to its square, <result> {D}. <which> => K*x+x^2=D;x>0
      The square of a number minus {K} times the number is {B}. <which> => x^2-K*x=B
  sum-product:
    weight: 2
    let: q=2..15 p=q+1..20 S=p+q M=p*q
    eq: a+b=S;a*b=M;a>b
    ask: &two |
      <both> => a b
      <both> => a b
      What is the {larger} number? => a
      Find the {smaller} one. => b
    say: |
      The sum of two numbers is {S} and their product is {M}.
      Two numbers add up to {S} and multiply to {M}.
      Two numbers have a product of {M}. Their sum is {S}.
      [What|Which] two numbers multiply to {M} and add to {S}? => a b
  difference-product:
    weight: 2
    let: q=2..15 D=2..9 M=q*(q+D)
    eq: a=b+D;a*b=M;b>0
    ask: *two
    say: |
      One positive number is {D} more than another. Their product is {M}.
      The product of two positive numbers is {M}, and one exceeds the other by {D}.
      The {larger} of two positive integers is {D} more than the {smaller}. Multiplied, they give {M}.
      A hall has {M} chairs in equal rows. There are {D} more chairs in a row than there are rows. How many rows are there? => x*(x+D)=M;x>0
  times-product:
    like: difference-product
    let: q=2..14 M=<times>*q*q
    eq: a=<times>*b;a*b=M;b>0
    ask: *two
    say: |
      One positive number is <times> another, and their product is {M}.
      The product of two positive numbers is {M}. The {larger} is <times> the {smaller}.
      Two positive integers multiply to {M}, and one is <times> as large as the other.
      A rectangle is <times> as long as it is wide and has an area of {M}. Find its width. => b
  consecutive-product:
    weight: 2
    with: sort by start = integers; 1; 0 | even integers; 2; 0 | odd integers; 2; 1 | whole numbers; 1; 1
    let: p=1..12 q=2*p+{start} M=q*(q+{by})
    ask: |
      [Find them.|What are the numbers?] => x*y=M;y=x+{by};x>0
      What is the smaller one? => x*(x+{by})=M;x>0
      Find the larger one. => a*(a+{by})=M;a>0;x=a+{by}
    say: |
      The product of two consecutive positive {sort} is {M}.
      Two consecutive positive {sort} multiply to {M}.
      Multiplying two successive positive {sort} gives {M}.
      Find two consecutive positive {sort} whose product is {M}. => x*y=M;y=x+{by};x>0
  consecutive-squares:
    let: q=2..18 A=q^2+(q+1)^2 B=2*q+1 D=q^2+(q+2)^2
    say: |
      The sum of the squares of two consecutive positive integers is {A}. Find them. => x^2+y^2=A;y=x+1;x>0
      The squares of two consecutive integers differ by {B}, and both are positive. What are the integers? => y^2-x^2=B;y=x+1
      Two positive numbers differ by 2, and their squares add up to {D}. Find the smaller. => x^2+(x+2)^2=D;x>0
      Find the smaller of two consecutive positive integers whose squares total {A}. => x^2+(x+1)^2=A;x>0
  rectangle-area-sides:
    weight: 2
    let: w=2..15 D=2..9 M=w*(w+D)
    ask: |
      [Find|What is] its width? => x*(x+D)=M;x>0
      [Find|What is] its length? => x=a+D;x*a=M;a>0
      Find [its dimensions|the length and the width]. => x=y+D;x*y=M;y>0
    say: |
      The length of a rectangle is {D} {len} more than its width. Its area is {M} square {len}.
      A rectangular {plot} with an area of {M} square {long} is {D} {long} longer than it is wide.
      A poster covers {M} square inches. Its length exceeds its width by {D} inches.
      The area of a rectangle is {M}, and its length is {D} greater than its width.
  falling-object:
    let: t=2..8 H=16*t^2 V=16*t G=5*t^2
    say: |
      A stone is dropped from {H} feet. Its height after t seconds is {H} - 16t². When does it hit the ground? => H-16*x^2=0;x>0
      A ball's height in feet is h = -16t^2 + {V}t. After how many seconds does it land? => -16*x^2+V*x=0;x>0
      An object falls 5t² meters in t seconds. How long does it take to fall {G} meters? => 5*x^2=G;x>0
      A rocket is {V}t - 16t² feet high t seconds after launch. How long is it in the air? => V*x-16*x^2=0;x>0
none:
  chat:
    weight: 3
    eq: none
    with: |
      land = France | Peru | Kenya | Japan | Canada | Norway | Egypt | India | Brazil
      topic = the sea | autumn | dragons | friendship | the moon | trains | volcanoes | a lost dog | music
    say: |
      What [is the capital of|language is spoken in|is the weather like in] {land}?
      [Write|Tell me|Make up] a [poem|story|joke|song] about {topic}.
      [Hello|Hi there|Good morning|Hey], [how are you|who are you|what can you do|are you there]?
      How do I [cook|store|make] {foods}?
      [Translate|How do you say] "{things}" in [Spanish|French|German]?
      Who [invented|first made|sells the best] {goods}?
      [Thanks, that is all.|ok|asdf jkl|test|Never mind.|I like {topic}.]
  numbers-but-no-math:
    weight: 2
    eq: none
    let: A=3..40 B=3..40 Y=1900..2020
    say: |
      {name} has {A} {things} and {B} {things2}. What is {his} favorite color?
      Who won the {sport} championship in {Y}?
      List {A} ideas for a birthday party.
      {name} bought {A} {items} on {day}.
      Where does bus number {A} stop?
  unrelated-question:
    weight: 3
    eq: none
    let: A=3..60 B=3..40
    say: |
      A farmer has {A} sheep and {B} goats. How old is the farmer?
      {name} has {A} {things} and {gets} {B} more. How many {foods} does {name2} have?
      A {car} carries {A} boxes for {B} miles. How fast is it going?
      There are {A} {sort_a} {in_place}. How many {sort_b} are there?
      {name} buys {A} {items} and {B} {items2}. How much does {he} pay?
  too-little-given:
    weight: 3
    eq: none
    let: A=12..90 B=2..11
    say: |
      The sum of two numbers is {A}. What is the {larger} one?
      A rectangle is {A} {len} long. What is its [area|perimeter]?
      {name} is {B} years older than {name2}. How old is {name2}?
      A {good} is on sale at {A}% off. What is the sale price?
      A {car} travels for {B} hours. How far does it go?
      A bag has {B} {color} balls and some {color2} ones. What is the probability of drawing a {color} ball?
      One number is {B} more than another. <both>
      [What is|Calculate] {A} [plus|times|divided by]?
