# Number sentences, consecutive numbers and digits. In the rules, `a` is the unknown number.
rules:
  term:
    let: K=2..12
    say: |
      twice {num} => 2*a
      [twice|double|two times] {num} => 2*a
      [three times|triple|thrice|three times] {num} => 3*a
      {K} times {num} => K*a
      {K} times {num} => K*a
      {K} times {num} => K*a
      the product of {K} and {num} => K*a
  share:
    let: K=2..9 F/={frac}
    say: |
      [half|half of|one half of|one-half of] {num} => a/2
      [one third|a third|one-third] of {num} => a/3
      [one fourth|a quarter|one-fourth] of {num} => a/4
      [one fifth|a fifth] of {num} => a/5
      {F} of {num} => F*a
      {F} of {num} => F*a
      the quotient of {num} and {K} => a/K
  atom:
    say: |
      <term> => <term>
      <term> => <term>
      <term> => <term>
      <term> => <term>
      {num} => a
      <share> => <share>
  shifted:
    let: K=1..30
    say: |
      {K} more than <atom> => <atom>+K
      {K} [more than|greater than|added to] <atom> => <atom>+K
      {K} less than <atom> => <atom>-K
      {K} [less than|less than|fewer than|subtracted from] <atom> => <atom>-K
      <atom> [increased by|plus] {K} => <atom>+K
      <atom> [decreased by|minus|diminished by|reduced by] {K} => <atom>-K
      the sum of <atom> and {K} => <atom>+K
      the sum of {K} and <atom> => K+<atom>
      the difference [of|between] <atom> and {K} => <atom>-K
      {K} [plus|increased by] <atom> => K+<atom>
  reversed:
    let: K=20..100
    say: |
      {K} [minus|decreased by|reduced by] <atom> => K-<atom>
      <atom> [subtracted from|taken away from] {K} => K-<atom>
  inner:
    let: K=1..15
    say: |
      the sum of {num} and {K} => a+K
      the sum of {K} and {num} => K+a
      the difference [of|between] {num} and {K} => a-K
      the quantity {num} plus {K} => a+K
      the quantity {K} less than {num} => a-K
  grouped:
    let: K=2..9
    say: |
      twice <inner> => 2*(<inner>)
      {K} times <inner> => K*(<inner>)
      {K} times <inner> => K*(<inner>)
      half [of|] <inner> => (<inner>)/2
      one third of <inner> => (<inner>)/3
  equals:
    say: |
      [is|is|is|equals|is equal to|is the same as] => 0
  result:
    say: |
      [the result is|the result is|the answer is|you get|the result will be] => 0
  which:
    say: |
      [Find the number.|Find the number.|What is the number?|What is the number?|What number is it?|Find this number.|What's the number?|Determine the number.|Write an equation and find the number.] => 0
  both:
    say: |
      [Find the numbers.|What are the numbers?|Find both numbers.|What are the two numbers?|Find the two numbers.|Find each number.] => 0
  step:
    let: K=2..12 L=2..40
    say: |
      [add|add on] {L} => +L
      [subtract|take away] {L} => -L
  scale:
    let: K=2..9
    say: |
      multiply [it|] by {K} => *K
      multiply [it|] by {K} => *K
      double it => *2
      triple it => *3
      divide [it|] by {K} => /K
      halve it => /2
  than:
    let: K=1..20
    say: |
      {K} more than <times> => <times>*b+K
      {K} less than <times> => <times>*b-K
  gap:
    let: K=2..30
    say: |
      {K} [more|greater|larger] than => +K
      {K} [less|less|smaller] than => -K
  off:
    let: K=2..15
    say: |
      {K} more than => +K
      {K} less than => -K
number:
  number-shifted:
    weight: 12
    let: a=2..30 R=<shifted>
    eq: <shifted>=R
    say: |
      <shifted> <equals> {R}. <which> => a
      If <shifted> {eq} {R}, [what is|find] the number? => a
      <shifted> [gives|results in|comes to|is] {R}. <which> => a
      [Translate and solve|Write as an equation and solve|Solve|Find the number]: <shifted> {eq} {R}. => a
      {R} {eq} <shifted>. <which> => R=<shifted>
      <shifted> is {R} => a
  number-negative:
    weight: 4
    grade: integer
    let: a=-20..-1 R=<shifted>
    eq: <shifted>=R
    say: |
      <shifted> <equals> {R}. <which> => a
      If <shifted> is {R}, what is the number? => a
      Find the number: <shifted> {eq} {R}. => a
      You get {R} when you work out <shifted>. <which> => a
  number-loose:
    weight: 3
    grade: any
    let: R=5..99
    eq: <shifted>=R
    say: |
      <shifted> <equals> {R}. <which> => a
      Given that <shifted> is {R}, find the number. => a
      [Translate into an equation and solve|Solve for the number]: <shifted> {eq} {R}. => a
      The value of <shifted> is {R}. <which> => a
  number-product:
    weight: 2
    let: a=2..60 R=<term>
    eq: <term>=R
    say: |
      <term> <equals> {R}. <which> => a
      If <term> is {R}, what is the number? => a
      [Solve|Find the number]: <term> {eq} {R}. => a
      I worked out <term> and got {R}. <which> => a
  number-share:
    weight: 3
    let: a=6..120:2 R=<share>
    eq: <share>=R
    say: |
      <share> <equals> {R}. <which> => a
      If <share> is {R}, what is the number? => a
      {name} works out <share> and gets {R}. <which> => a
      Solve: <share> {eq} {R}. => a
  number-taken-from:
    weight: 3
    let: a=2..20 R=<reversed>
    eq: <reversed>=R
    say: |
      <reversed> <equals> {R}. <which> => a
      If <reversed> is {R}, find the number. => a
      <reversed> [leaves|gives] {R}. <which> => a
      Find the number: <reversed> {eq} {R}. => a
  number-grouped:
    weight: 6
    let: a=2..30 R=<grouped>
    eq: <grouped>=R
    say: |
      <grouped> <equals> {R}. <which> => a
      If <grouped> is {R}, what is the number? => a
      Translate and solve: <grouped> {eq} {R}. => a
      {name} calculates <grouped> and gets {R}. <which> => a
  number-both-sides:
    weight: 10
    grade: integer
    let: a=-6..24 a!=0 K=<shifted>-(<atom>) K>0
    eq: <shifted>=<atom>+K
    say: |
      <shifted> <equals> {K} more than <atom>. <which> => a
      <shifted> <equals> <atom> [increased by|plus] {K}. <which> => a
      If <shifted> {eq} the sum of <atom> and {K}, find the number. => a
      <shifted> exceeds <atom> by {K}. <which> => a
  number-both-sides-less:
    weight: 7
    grade: integer
    let: a=-6..24 a!=0 K=<atom>-(<shifted>) K>0
    eq: <shifted>=<atom>-K
    say: |
      <shifted> <equals> {K} less than <atom>. <which> => a
      <shifted> <equals> <atom> [decreased by|minus] {K}. <which> => a
      If <shifted> {eq} {K} subtracted from <atom>, what is the number? => a
      Find the number: <shifted> {eq} the difference of <atom> and {K}. => a
  number-any-sides:
    weight: 5
    grade: any
    eq: <shifted>=<shifted2>
    say: |
      <shifted> <equals> <shifted2>. <which> => a
      If <shifted> {eq} <shifted2>, what is the number? => a
      <shifted> gives the same result as <shifted2>. <which> => a
      Write an equation and solve it: <shifted> {eq} <shifted2>. => a
  number-equals-term:
    weight: 4
    grade: integer
    eq: <shifted>=<atom>
    say: |
      <shifted> <equals> <atom>. <which> => a
      If <shifted> is <atom>, find the number. => a
      <shifted> has the same value as <atom>. <which> => a
      When you work out <shifted>, you get <atom>. <which> => a
  number-grouped-sides:
    weight: 5
    grade: integer
    eq: <grouped>=<shifted>
    say: |
      <grouped> <equals> <shifted>. <which> => a
      If <grouped> {eq} <shifted>, what is the number? => a
      Solve: <grouped> {eq} <shifted>. => a
      <shifted> <equals> <grouped>. <which> => <shifted>=<grouped>
  number-reversed-sides:
    weight: 2
    grade: integer
    eq: <reversed>=<shifted>
    say: |
      <reversed> <equals> <shifted>. <which> => a
      If <reversed> {eq} <shifted>, find the number. => a
      <reversed> gives the same answer as <shifted>. <which> => a
      Find the number: <reversed> {eq} <shifted>. => a
  number-grouped-shifted:
    weight: 2
    let: a=2..25 K=2..20 R=<grouped>+K S=<grouped>-K
    say: |
      {K} more than <grouped> <equals> {R}. <which> => <grouped>+K=R
      {K} less than <grouped> <equals> {S}. <which> => <grouped>-K=S
      If {K} is added to <grouped>, <result> {R}. <which> => <grouped>+K=R
      When <grouped> is decreased by {K}, <result> {S}. <which> => <grouped>-K=S
  number-added-to:
    weight: 4
    let: a=2..40 K=2..40 R=<atom>+K
    eq: <atom>+K=R
    say: |
      [If|When] {K} is added to <atom>, <result> {R}. <which> => a
      [If|When] <atom> is increased by {K}, <result> {R}. <which> => a
      Adding {K} to <atom> gives {R}. <which> => a
      If you add {K} to <atom>, you get {R}. <which> => a
  number-subtracted:
    weight: 4
    let: a=4..40 K=2..40 R=<atom>-K
    eq: <atom>-K=R
    say: |
      [If|When] {K} is [subtracted|taken away] from <atom>, <result> {R}. <which> => a
      [If|When] <atom> is [decreased|reduced|diminished] by {K}, <result> {R}. <which> => a
      [Subtracting|Taking] {K} from <atom> [gives|leaves] {R}. <which> => a
      <atom> exceeds {K} by {R}. <which> => a
  number-subtracted-from:
    weight: 3
    grade: integer
    let: a=2..25 K=10..99 R=K-<atom>
    eq: K-<atom>=R
    say: |
      [If|When] <atom> is subtracted from {K}, <result> {R}. <which> => a
      Subtracting <atom> from {K} gives {R}. <which> => a
      If {K} is decreased by <atom>, <result> {R}. <which> => a
      Take <atom> away from {K} and you are left with {R}. <which> => a
  number-when-sides:
    weight: 5
    grade: integer
    let: K=2..40
    say: |
      [If|When] {K} is added to <atom>, the result is <shifted>. <which> => <atom>+K=<shifted>
      [If|When] {K} is subtracted from <atom>, the result is <shifted>. <which> => <atom>-K=<shifted>
      If <atom> is increased by {K}, the result is the same as <shifted>. <which> => <atom>+K=<shifted>
      When <atom> is subtracted from {K}, you get <shifted>. <which> => K-<atom>=<shifted>
  number-two-terms:
    weight: 4
    let: a=2..48 R=<atom>+<term> <atom>!=<term>
    eq: <atom>+<term>=R
    say: |
      The sum of <atom> and <term> {eq} {R}. <which> => a
      <atom> plus <term> <equals> {R}. <which> => a
      When <atom> is added to <term>, <result> {R}. <which> => a
      <atom> and <term> add up to {R}. <which> => a
  number-terms-differ:
    weight: 3
    let: a=2..48 R=<term>-<atom>
    eq: <term>-<atom>=R
    say: |
      The difference between <term> and <atom> is {R}. <which> => a
      <term> [minus|decreased by] <atom> {eq} {R}. <which> => a
      If <atom> is subtracted from <term>, <result> {R}. <which> => a
      Take <atom> from <term> and {R} is left. <which> => a
  number-two-shares:
    weight: 2
    let: a=12..240:12 R=<share>+<share2> S=<share>-<share2>
    say: |
      The sum of <share> and <share2> is {R}. <which> => <share>+<share2>=R
      <share> is {S} more than <share2>. <which> => <share>=<share2>+S
      <share> exceeds <share2> by {S}. <which> => <share>=<share2>+S
      If <share> is added to <share2>, <result> {R}. <which> => <share>+<share2>=R
  number-then-asked:
    weight: 3
    let: a=2..30 R=<shifted> K=2..9
    eq: <shifted>=R
    ask: |
      What is {K} times the number? => K*a
      [Find|What is] the square of the number? => a^2
      What is {K} more than the number? => a+K
      What is half of the number? => a/2
    say: |
      <shifted> <equals> {R}.
      You know that <shifted> is {R}.
      {name} finds that <shifted> comes to {R}.
      Working out <shifted> gives {R}.
  think-scale-step:
    weight: 4
    let: a=2..40 R=a<scale><step>
    eq: a<scale><step>=R
    say: |
      I think of a number, <scale> and [then|] <step>. [The answer is|I get|My result is] {R}. [What is my number?|What number did I think of?|What number did I start with?] => a
      Take a number, <scale>, then <step>. You [get|end up with] {R}. <which> => a
      I'm thinking of a number. If you <scale> and then <step>, you get {R}. [What is my number?|<which>] => a
      {name} says, "Pick my secret number, <scale> and <step>, and you get {R}." What is {his} number? => a
  think-step-scale:
    weight: 3
    let: a=2..50 R=(a<step>)<scale>
    eq: (a<step>)<scale>=R
    say: |
      I think of a number, <step> and then <scale>. [The answer is|I get] {R}. [What is my number?|What was the number?] => a
      Start with a number. First <step>, then <scale>. The result is {R}. What was the starting number? => a
      If you take my number, <step> and then <scale>, you get {R}. What is my number? => a
      A number machine is set to <step> and then <scale>. It puts out {R}. What number went in? => a
  think-three-steps:
    weight: 2
    let: a=2..30 K=2..6 L=2..20 M=2..5 R=(a*K+L)/M
    eq: (x*K+L)/M=R
    say: |
      I multiply a number by {K}, add {L} and divide the total by {M}. I get {R}. <which>
      A number is multiplied by {K}, then {L} is added, and the result is divided by {M} to give {R}. <which>
      {name} picks a number. {he} multiplies it by {K}, adds {L} and then divides by {M}. {his} answer is {R}. What number did {he} pick?
      When {L} more than {K} times a number is divided by {M}, the quotient is {R}. <which>
  number-multiplied-then:
    weight: 2
    let: a=2..30 K=2..12 L=2..40 R=a*K+L S=a*K-L
    say: |
      A number is multiplied by {K} and then increased by {L}. The result is {R}. <which> => x*K+L=R
      When a number is multiplied by {K} and {L} is subtracted from the product, <result> {S}. <which> => x*K-L=S
      {name} multiplied a number by {K}, added {L} and got {R}. What was the number? => x*K+L=R
      What number, when multiplied by {K} and then reduced by {L}, gives {S}? => x*K-L=S
  number-doubled:
    let: a=3..50 L=2..30 R=2*a+L S=3*a-L
    say: |
      A number is doubled and then {L} is added. The result is {R}. <which> => 2*x+L=R
      If a number is tripled and then decreased by {L}, <result> {S}. <which> => 3*x-L=S
      {name} doubles a number and adds {L} to get {R}. <which> => 2*x+L=R
      Tripling a number and subtracting {L} gives {S}. <which> => 3*x-L=S
  number-sum-divided:
    weight: 2
    let: K=2..20 M=2..9 R=3..20 M*R>K
    say: |
      The sum of a number and {K}, divided by {M}, is {R}. <which> => (x+K)/M=R
      When the difference of a number and {K} is divided by {M}, <result> {R}. <which> => (x-K)/M=R
      If {K} is added to a number and the sum is divided by {M}, <result> {R}. <which> => (x+K)/M=R
      A number is decreased by {K} and the result is divided by {M}, giving {R}. <which> => (x-K)/M=R
  what-added:
    weight: 2
    let: A=5..400 B=A+3..A+500
    say: |
      What number [must be|should be|is] added to {A} to [get|make] {B}? => A+x=B
      {A} plus what [number|] {eq} {B}? => A+x=B
      What must be subtracted from {B} to [get|leave] {A}? => B-x=A
      From what number do you take {A} to get {B}? => x-A=B
      What number minus {A} is {B}? => x-A=B
  what-multiplied:
    weight: 2
    let: A=3..25 q=2..30 B=A*q
    say: |
      What number [times|multiplied by] {A} {eq} {B}? => x*A=B
      By what number must {A} be multiplied to [get|give] {B}? => A*x=B
      {A} times what is {B}? => A*x=B
      The product of two numbers is {B}. One of them is {A}. What is the other? => A*x=B
  what-divided:
    let: A=2..15 B=3..40
    eq: x/A=B
    say: |
      What number divided by {A} {eq} {B}?
      When a number is divided by {A}, the quotient is {B}. <which>
      A number divided by {A} gives {B}. <which>
      I divide my number by {A} and get {B}. What is my number?
  wrong-operation:
    like: think-scale-step
    let: K=2..9 R=3..30
    eq: a/K=R;x=a*K
    say: |
      {name} was meant to multiply a number by {K} but divided it by {K} instead and got {R}. What is the correct answer?
      Dividing a number by {K} gives {R}. What would multiplying it by {K} give?
      By mistake a student divided a number by {K} instead of multiplying by it. The result was {R}. What should it have been?
      A number divided by {K} is {R}. What is the same number times {K}?
  number-percent:
    weight: 2
    let: P%={pct} a=20..400:20 R=a+P*a S=a-P*a
    say: |
      A number increased by {P} [of itself|] is {R}. <which> => x*(1+P)=R
      When a number is decreased by {P}, <result> {S}. <which> => x*(1-P)=S
      What number, increased by {P}, gives {R}? => x*(1+P)=R
      {S} is {P} less than what number? => x*(1-P)=S
  number-average-with:
    let: A=5..60 M=A+2..A+30
    eq: (x+A)/2=M
    say: |
      The [average|mean] of a number and {A} is {M}. <which>
      Two numbers have a mean of {M}. One is {A}. What is the other?
      {M} is halfway between {A} and what number?
      What number, averaged with {A}, gives {M}?
  number-opposite:
    grade: integer
    let: a=-15..15 a!=0 K=2..20 R=K-a S=-a-K
    say: |
      {K} more than the opposite of a number is {R}. <which> => -x+K=R
      The opposite of a number, decreased by {K}, is {S}. <which> => -x-K=S
      If {K} is added to the negative of a number, <result> {R}. <which> => -x+K=R
      {K} less than the opposite of a number equals {S}. <which> => -x-K=S
  sum-difference:
    weight: 7
    let: q=2..70 B=2..40 A=2*q+B
    eq: a+b=A;a-b=B
    ask: &pair |
      <both> => a b
      <both> => a b
      <both> => a b
      [What is|Find] the {larger} [number|one|of the two]? => a
      [What is|Find] the {smaller} [number|one|of the two]? => b
      [What is|Find] [their product|the product of the numbers]? => a*b
    say: |
      The sum of two {numbers} is {A}[ and their|. Their|, while their] difference is {B}.
      Two {numbers} [add up to|total|have a sum of] {A} and [differ by|have a difference of] {B}.
      The difference [of|between] two {numbers} is {B}. Their sum is {A}.
      {name} thinks of two numbers. Adding them gives {A}, and subtracting one from the other gives {B}.
      Find two {numbers} whose sum is {A} and whose difference is {B}. => a b
      [What|Which] two numbers add [up|] to {A} and have a difference of {B}? => a b
  sum-more:
    weight: 5
    let: q=2..70 B=2..40 A=2*q+B
    eq: a=b+B;a+b=A
    ask: *pair
    say: |
      One number is {B} [more|greater|larger] than another. ^[Their sum is|The sum of the two numbers is|Together they make] {A}.
      One number exceeds another by {B}, and their sum is {A}.
      The {larger} of two {numbers} is {B} more than the {smaller}. They add up to {A}.
      The sum of two {numbers} is {A}. ^One of them is {B} more than the other.
  sum-less:
    weight: 3
    let: q=2..70 B=2..40 A=2*q+B
    eq: b=a-B;a+b=A
    ask: *pair
    say: |
      One number is {B} [less|smaller] than another. Their sum is {A}.
      The {smaller} of two numbers is {B} less than the {larger}, and the two total {A}.
      Two {numbers} add up to {A}. One is {B} less than the other.
      A number is {B} less than a second number. The sum of the two is {A}.
  sum-times:
    weight: 5
    let: q=2..50 A=q+<times>*q
    eq: a=<times>*b;a+b=A
    ask: *pair
    say: |
      One number is <times> [another|as large as another|another number]. ^Their sum is {A}.
      The sum of two {numbers} is {A}. The {larger} is <times> the {smaller}.
      Two numbers add up to {A}, and one is <times> the other.
      {A} is split into two numbers so that one is <times> as big as the other.
      Find two numbers with a sum of {A} if one is <times> the other. => a b
  difference-times:
    weight: 3
    let: q=2..50 A=<times>*q-q
    eq: a=<times>*b;a-b=A
    ask: *pair
    say: |
      One [positive|] number is <times> another. Their difference is {A}.
      The difference between two numbers is {A}. The {larger} is <times> the {smaller}.
      Two positive numbers differ by {A}, and one is <times> the other.
      The {larger} of two numbers is <times> the {smaller}. Taking the {smaller} from the {larger} leaves {A}.
  sum-linear:
    weight: 8
    let: b=3..40 a=<than> a>b A=a+b
    eq: a=<than>;a+b=A
    ask: *pair
    say: |
      One number is <than> another. ^[Their sum is|The sum of the numbers is|They add up to] {A}.
      The sum of two {numbers} is {A}. The {larger} [number|] is <than> the {smaller}.
      Two numbers total {A}, and one of them is <than> the other.
      The {larger} of two numbers is <than> the {smaller}. When they are added, the result is {A}.
      Find two numbers whose sum is {A} if one is <than> the other. => a b
  difference-linear:
    weight: 4
    let: b=3..40 a=<than> A=a-b
    eq: a=<than>;a-b=A
    ask: *pair
    say: |
      The {larger} of two numbers is <than> the {smaller}. Their difference is {A}.
      The difference of two {numbers} is {A}. The {larger} is <than> the {smaller}.
      Two numbers differ by {A}, and the {larger} one is <than> the other.
      If the {smaller} of two numbers is subtracted from the {larger}, the result is {A}. The {larger} is <than> the {smaller}.
  first-second:
    weight: 4
    let: p=3..40 q=<times>*p<off> A=p+q
    eq: a+b=A;b=<times>*a<off>
    ask: &order |
      <both> => a b
      <both> => a b
      [What is|Find] the first number? => a
      [What is|Find] the second number? => b
    say: |
      The sum of two numbers is {A}. The second is <off> <times> the first.
      Two numbers add up to {A}, and the second number is <off> <times> the first number.
      The second of two numbers is <off> <times> the first. Their total is {A}.
      {name} writes down two numbers that make {A} together. The second one is <off> <times> the first.
  sum-weighted:
    weight: 4
    let: q=2..25 p=q+1..q+20 K=2..5 L=2..7 A=p+q B=K*p+L*q
    eq: a+b=A;K*a+L*b=B
    ask: *order
    say: |
      The sum of two numbers is {A}. {K} times the first plus {L} times the second is {B}.
      Two numbers total {A}. If {K} times the first is added to {L} times the second, <result> {B}.
      Two numbers add up to {A}, and the sum of {K} times the first and {L} times the second is {B}.
      When the first of two numbers is multiplied by {K} and the second by {L}, the products add up to {B}. The numbers themselves add up to {A}.
  sum-weighted-difference:
    weight: 3
    let: q=2..25 p=q+1..q+20 L=2..5 A=p+q B=<times>*p-L*q
    eq: a+b=A;<times>*a-L*b=B
    ask: *pair
    say: |
      The sum of two numbers is {A}. <times> the {larger} minus {L} times the {smaller} is {B}.
      Two numbers add up to {A}. If {L} times the {smaller} is subtracted from <times> the {larger}, <result> {B}.
      Two {numbers} total {A}, and the difference between <times> the {larger} and {L} times the {smaller} is {B}.
      The sum of two numbers is {A}. When <times> the {larger} is decreased by {L} times the {smaller}, {B} remains.
  difference-weighted:
    weight: 3
    let: q=2..25 A=2..20 L=2..7 B=<times>*(q+A)+L*q
    eq: a-b=A;<times>*a+L*b=B
    ask: *pair
    say: |
      The difference of two numbers is {A}. <times> the {larger} plus {L} times the {smaller} is {B}.
      Two numbers differ by {A}. The sum of <times> the {larger} and {L} times the {smaller} is {B}.
      If <times> the {larger} of two numbers is added to {L} times the {smaller}, <result> {B}. The numbers differ by {A}.
      Two {numbers} are {A} apart. Adding <times> the {larger} to {L} times the {smaller} gives {B}.
  more-and-multiple:
    weight: 3
    let: q=2..30 A=2..15 L=3..7 B=L*q-<times>*(q+A)
    eq: a=b+A;L*b=<times>*a+B
    ask: *pair
    say: |
      One number is {A} more than another. {L} times the {smaller} is {B} more than <times> the {larger}.
      The {larger} of two numbers exceeds the {smaller} by {A}. {L} times the {smaller} equals <times> the {larger} plus {B}.
      A number is {A} greater than a second number, and {L} times the {smaller} exceeds <times> the {larger} by {B}.
      One of two numbers is {A} more than the other. If the {smaller} is multiplied by {L}, the result is {B} more than <times> the {larger}.
  sum-equal-multiples:
    weight: 2
    let: K={ratio_a} L={ratio_b} K>1 m=2..14 A=m*(K+L)
    eq: a+b=A;K*a=L*b
    ask: *pair
    say: |
      The sum of two numbers is {A}. {K} times the {larger} equals {L} times the {smaller}.
      {A} is divided into two numbers so that {K} times one is the same as {L} times the other.
      Two numbers total {A}. Multiplying one by {K} gives the same result as multiplying the other by {L}.
      {K} times one number is equal to {L} times another, and their sum is {A}.
  two-combinations:
    weight: 4
    let: p=2..20 q=2..20 K=2..6 L=2..6 A=<times>*p+q B=K*p-L*q
    eq: <times>*a+b=A;K*a-L*b=B
    ask: *order
    say: |
      <times> one number plus a second number is {A}. {K} times the first minus {L} times the second is {B}.
      The sum of <times> a first number and a second number is {A}. If {L} times the second is subtracted from {K} times the first, <result> {B}.
      When <times> the first of two numbers is added to the second, the total is {A}. The difference of {K} times the first and {L} times the second is {B}.
      I have two numbers. <times> the first plus the second makes {A}, while {K} times the first less {L} times the second makes {B}.
  two-sums:
    like: two-combinations
    let: p=2..20 q=2..20 K=2..6 L=2..6 A=p+K*q B=L*p+q
    eq: a+K*b=A;L*a+b=B
    ask: *order
    say: |
      A first number plus {K} times a second number is {A}. {L} times the first plus the second is {B}.
      The sum of one number and {K} times a second is {A}, and the sum of {L} times the first and the second is {B}.
      Adding {K} times the second of two numbers to the first gives {A}. Adding the second to {L} times the first gives {B}.
      {name} has two numbers. The first increased by {K} times the second is {A}. {L} times the first increased by the second is {B}.
  sum-fraction-of:
    weight: 2
    let: F/={frac} p=6..120:2 A=p+F*p
    eq: b=F*a;a+b=A
    ask: *pair
    say: |
      One number is {F} of another. Their sum is {A}.
      Two numbers add up to {A}, and the {smaller} is {F} of the {larger}.
      The sum of two numbers is {A}. One is {F} as large as the other.
      The {smaller} of two numbers equals {F} of the {larger}. Together they make {A}.
  sum-quotient:
    let: K=2..9 q=2..30 A=q*(K+1)
    eq: a+b=A;a=K*b
    ask: *pair
    say: |
      The sum of two numbers is {A} and their quotient is {K}.
      Two numbers add up to {A}. Dividing the {larger} by the {smaller} gives {K}.
      The quotient of two numbers is {K}. Their sum is {A}.
      When one number is divided by another, the result is exactly {K}. The two total {A}.
  sum-quotient-remainder:
    let: K=2..7 q=5..30 R=1..q-1 A=q*(K+1)+R
    eq: a+b=A;a=K*b+R
    ask: *pair
    say: |
      The sum of two numbers is {A}. When the {larger} is divided by the {smaller}, the quotient is {K} and the remainder is {R}.
      Two numbers total {A}. Dividing one by the other gives {K} with a remainder of {R}.
      One number divided by another gives {K}, remainder {R}. Their sum is {A}.
      Two whole numbers add up to {A}, and the {smaller} goes into the {larger} {K} times with {R} left over.
  mean-difference:
    let: M=15..80 B=2..24:2
    eq: (a+b)/2=M;a-b=B
    ask: *pair
    say: |
      The [average|mean] of two numbers is {M}. Their difference is {B}.
      Two numbers differ by {B} and average {M}.
      Two numbers have a mean of {M}, and they are {B} apart.
      The number halfway between two numbers is {M}. The difference between them is {B}.
  sum-difference-signed:
    weight: 2
    grade: any
    let: A=-30..60 B=3..70
    eq: a+b=A;a-b=B
    ask: *pair
    say: |
      The sum of two numbers is {A}, and their difference is {B}.
      Two numbers have a difference of {B} and a sum of {A}.
      Adding two numbers gives {A}. Subtracting the {smaller} from the {larger} gives {B}.
      Find two numbers that add to {A} and differ by {B}. => a b
  three-from-first:
    weight: 4
    let: p=4..40 r=p<gap> A=p+<times>*p+r
    eq: a+b+c=A;b=<times>*a;c=a<gap>
    ask: &three |
      [Find the numbers.|What are the three numbers?|Find all three numbers.] => a b c
      [Find the three numbers.|What are the numbers?] => a b c
      [What is|Find] the first number? => a
      [What is|Find] the second number? => b
      [What is|Find] the third number? => c
    say: |
      The sum of three numbers is {A}. The second is <times> the first, and the third is <gap> the first.
      Three numbers add up to {A}. ^The second number is <times> the first. The third number is <gap> the first.
      The second of three numbers is <times> the first, and the third is <gap> the first. Their total is {A}.
      {A} is split into three numbers. The third is <gap> the first, while the second is <times> the first.
  three-chain:
    weight: 3
    let: p=4..40 q=p<gap> A=p+q+<times>*q
    eq: a+b+c=A;b=a<gap>;c=<times>*b
    ask: *three
    say: |
      The sum of three numbers is {A}. The second is <gap> the first, and the third is <times> the second.
      Three numbers total {A}. The third is <times> the second, which is <gap> the first.
      Of three numbers, the second is <gap> the first and the third is <times> the second. They add up to {A}.
      {name} picks three numbers with a sum of {A}. The second number is <gap> the first. The third number is <times> the second.
  three-from-second:
    weight: 2
    let: b=4..30 p=<than> r=b<gap> A=p+b+r
    eq: a+b+c=A;a=<than>;c=b<gap>
    ask: *three
    say: |
      The sum of three numbers is {A}. The first is <than> the second, and the third is <gap> the second.
      Three numbers add up to {A}. The third is <gap> the second. The first is <than> the second.
      The first of three numbers is <than> the second. The third is <gap> the second. Together they make {A}.
      I have three numbers whose total is {A}. My first is <than> my second, and my third is <gap> my second.
  three-pair-sums:
    let: p=2..40 q=2..40 r=2..40 A=p+q B=q+r D=p+r
    eq: a+b=A;b+c=B;a+c=D
    ask: *three
    say: |
      Of three numbers, the first and second add up to {A}, the second and third to {B}, and the first and third to {D}.
      There are three numbers. The first plus the second is {A}. The second plus the third is {B}. The first plus the third is {D}.
      The sum of the first two of three numbers is {A}, the sum of the last two is {B}, and the sum of the first and last is {D}.
      {name} adds three numbers in pairs. The first and second give {A}, the second and third give {B}, and the third and first give {D}.
  consecutive-two:
    weight: 4
    let: p=3..150 A=2*p+1
    ask: &two_in_row |
      [Find them.|What are they?|Find the numbers.|What are the two numbers?] => x+y=A;y=x+{by}
      [Find both.|What are the numbers?] => x+y=A;y=x+{by}
      [What is|Find] the [smaller|first] [one|number|]? => x+(x+{by})=A
      [What is|Find] the [larger|greater|second] [one|number|]? => a+(a+{by})=A;x=a+{by}
    with: by = 1
    say: |
      The sum of two consecutive {numbers} is {A}.
      Two consecutive {numbers} [add up to|total|have a sum of] {A}.
      The page numbers on two facing pages of a book add up to {A}.
      Adding a whole number to the next one gives {A}.
      Find two consecutive {numbers} whose sum is {A}. => x+y=A;y=x+1
  consecutive-two-parity:
    weight: 4
    with: |
      parity start = even; 0 | odd; 1
      by = 2
    let: p=2..90 A=4*p+2*{start}+2
    ask: *two_in_row
    say: |
      The sum of two consecutive {parity} {numbers} is {A}.
      Two consecutive {parity} {numbers} [add up to|total] {A}.
      Two neighboring houses have consecutive {parity} numbers that add up to {A}.
      When two successive {parity} numbers are added, <result> {A}.
      [Find|Name] two consecutive {parity} {numbers} [whose sum is|that add up to] {A}. => x+y=A;y=x+2
  consecutive-three:
    weight: 5
    grade: integer
    let: p=-20..130 A=3*p+3
    ask: |
      [Find them.|What are they?|Find the numbers.|What are the three numbers?] => x+y+z=A;y=x+1;z=x+2
      [Find all three.|What are the numbers?] => x+y+z=A;y=x+1;z=x+2
      [What is|Find] the [smallest|least|first] [one|number|of them]? => x+(x+1)+(x+2)=A
      [What is|Find] the [largest|greatest|third] [one|number|of them]? => a+(a+1)+(a+2)=A;x=a+2
      [What is|Find] the middle [one|number]? => a+(a+1)+(a+2)=A;x=a+1
    say: |
      The sum of three consecutive [integers|numbers] is {A}.
      Three consecutive integers [add up to|total|have a sum of|sum to] {A}.
      {name} adds three integers in a row and gets {A}.
      {A} is the sum of 3 consecutive integers.
      Find three consecutive integers [whose sum is|that add up to] {A}. => x+y+z=A;y=x+1;z=x+2
  consecutive-three-parity:
    weight: 5
    grade: integer
    with: &parity parity start = even; 0 | odd; 1
    let: p=-10..70 A=6*p+3*{start}+6
    ask: |
      [Find them.|What are they?|Find the numbers.|What are the three numbers?] => x+y+z=A;y=x+2;z=x+4
      [Find all three.|What are the numbers?] => x+y+z=A;y=x+2;z=x+4
      [What is|Find] the [smallest|least|first] [one|number|of them]? => x+(x+2)+(x+4)=A
      [What is|Find] the [largest|greatest|third] [one|number|of them]? => a+(a+2)+(a+4)=A;x=a+4
      [What is|Find] the middle [one|number]? => a+(a+2)+(a+4)=A;x=a+2
    say: |
      The sum of three consecutive {parity} [integers|numbers] is {A}.
      Three consecutive {parity} integers [add up to|total|have a sum of] {A}.
      Adding three {parity} numbers in a row gives {A}.
      {A} can be written as the sum of 3 consecutive {parity} integers.
      Find three consecutive {parity} integers whose sum is {A}. => x+y+z=A;y=x+2;z=x+4
  consecutive-four:
    weight: 2
    let: p=2..90 A=4*p+6
    ask: |
      [Find them.|What are the numbers?] => x+y+z+w=A;y=x+1;z=x+2;w=x+3
      [What is|Find] the smallest? => x+(x+1)+(x+2)+(x+3)=A
      [What is|Find] the [largest|greatest]? => a+(a+1)+(a+2)+(a+3)=A;x=a+3
      What is the third number? => a+(a+1)+(a+2)+(a+3)=A;x=a+2
    say: |
      The sum of four consecutive {numbers} is {A}.
      Four consecutive {numbers} add up to {A}.
      The numbers on four lockers in a row are consecutive and total {A}.
      Find four consecutive integers with a sum of {A}. => x+y+z+w=A;y=x+1;z=x+2;w=x+3
  consecutive-four-parity:
    weight: 2
    with: *parity
    let: p=1..50 A=8*p+4*{start}+12
    ask: |
      [Find them.|What are the numbers?] => x+y+z+w=A;y=x+2;z=x+4;w=x+6
      [What is|Find] the [smallest|first]? => x+(x+2)+(x+4)+(x+6)=A
      [What is|Find] the [largest|greatest]? => a+(a+2)+(a+4)+(a+6)=A;x=a+6
    say: |
      The sum of four consecutive {parity} {numbers} is {A}.
      Four consecutive {parity} numbers total {A}.
      {name} adds 4 {parity} numbers in a row and gets {A}.
      Find four consecutive {parity} integers that add up to {A}. => x+y+z+w=A;y=x+2;z=x+4;w=x+6
  consecutive-five:
    let: p=2..90 A=5*p+10
    ask: |
      [What is|Find] the smallest? => x+(x+1)+(x+2)+(x+3)+(x+4)=A
      [What is|Find] the largest? => a+(a+1)+(a+2)+(a+3)+(a+4)=A;x=a+4
    say: |
      The sum of five consecutive {numbers} is {A}.
      Five consecutive integers total {A}.
      Five raffle tickets have consecutive numbers that add up to {A}.
      Adding five whole numbers in a row gives {A}.
  consecutive-multiples:
    let: K=3..12 p=2..25 A=3*K*(p+1)
    ask: |
      [Find them.|What are the numbers?] => x+y+z=A;y=x+K;z=x+2*K
      What is the smallest? => x+(x+K)+(x+2*K)=A
      Find the largest. => a+(a+K)+(a+2*K)=A;x=a+2*K
    say: |
      The sum of three consecutive multiples of {K} is {A}.
      Three consecutive multiples of {K} add up to {A}.
      Three numbers in a row from the {K} times table total {A}.
      Three numbers, each {K} more than the one before, have a sum of {A}.
  consecutive-weighted:
    weight: 3
    with: &kinds sort by start = integers; 1; 0 | even integers; 2; 0 | odd integers; 2; 1 | numbers; 1; 1 | odd numbers; 2; 1
    let: p=1..25 q=2*p+{start} A=q+<times>*(q+{by})
    eq: b=a+{by};a+<times>*b=A
    ask: &row_pair |
      [Find them.|What are the numbers?|Find both.] => a b
      [Find the two numbers.|What are they?] => a b
      What is the smaller one? => a
      Find the larger one. => b
    say: |
      The smaller of two consecutive {sort} plus <times> the larger is {A}.
      For two consecutive {sort}, the sum of the first and <times> the second is {A}.
      If the lesser of two consecutive {sort} is added to <times> the greater, <result> {A}.
      Find two consecutive {sort} such that the smaller plus <times> the larger equals {A}. => a b
  consecutive-compared:
    weight: 3
    with: *kinds
    let: p=1..20 q=2*p+{start} K=3..7 A=K*q-<times>*(q+{by})
    eq: b=a+{by};K*a=<times>*b+A
    ask: *row_pair
    say: |
      {K} times the smaller of two consecutive {sort} is {A} more than <times> the larger.
      Of two consecutive {sort}, {K} times the first exceeds <times> the second by {A}.
      There are two consecutive {sort}. Multiplying the smaller by {K} gives <times> the larger plus {A}.
      Find two consecutive {sort} such that {K} times the lesser is {A} more than <times> the greater. => a b
  consecutive-three-compared:
    weight: 3
    with: *kinds
    let: p=2..25 q=2*p+{start} A=<times>*q-(q+2*{by})
    eq: b=a+{by};c=b+{by};<times>*a=c+A
    ask: &row_three |
      [Find them.|What are the numbers?|Find all three.] => a b c
      What is the smallest? => a
      Find the largest. => c
    say: |
      <times> the smallest of three consecutive {sort} is {A} more than the largest.
      Of three consecutive {sort}, <times> the first exceeds the third by {A}.
      There are three consecutive {sort}, and <times> the first equals the third increased by {A}.
      Find three consecutive {sort} such that <times> the first is {A} more than the third. => a b c
  consecutive-two-of-three:
    weight: 2
    with: *kinds
    let: p=2..40 q=2*p+{start} A=2*q+2*{by} B=q-{by}
    ask: |
      [Find the numbers.|What are all three?] => y=x+{by};z=y+{by};x+z=A
      What is the middle one? => x=a+{by};b=x+{by};a+b=A
    say: |
      The sum of the first and third of three consecutive {sort} is {A}.
      The smallest and the largest of three consecutive {sort} add up to {A}.
      Find three consecutive {sort} such that the sum of the first two is {B} more than the third. => y=x+{by};z=y+{by};x+y=z+B
      The two smaller of three consecutive {sort} add up to {B} more than the largest. Find all three. => y=x+{by};z=y+{by};x+y=z+B
  consecutive-sum-compared:
    weight: 2
    with: *kinds
    let: p=2..25 q=2*p+{start} A=q+3*{by}
    eq: b=a+{by};c=b+{by};a+b+c=2*a+A
    ask: *row_three
    say: |
      The sum of three consecutive {sort} is {A} more than twice the smallest.
      Three consecutive {sort} add up to twice the first plus {A}.
      The total of three consecutive {sort} exceeds twice the least of them by {A}.
      Find three consecutive {sort} whose sum is {A} greater than twice the first. => a b c
  fraction-unknown-added:
    let: N={ratio_a} D={ratio_b} m=2..6 k=1..9 A=N*m-k B=D*m-k
    eq: (A+x)/(B+x)=N/D
    say: |
      What number must be added to both the numerator and the denominator of {A}/{B} to get {N}/{D}?
      The same number is added to the top and the bottom of {A}/{B}, and the result equals {N}/{D}. <which>
      What must be added to each of {A} and {B} to put them in the ratio {N}:{D}?
      Adding one number to both {A} and {B} gives two numbers in the ratio {N} to {D}. What number is added?
digits:
  digits-sum-reversed-up:
    weight: 2
    let: t=1..8 u=t+1..9 A=t+u B=9*(u-t)
    eq: a+b=A;10*b+a=10*a+b+B;x=10*a+b
    say: |
      The sum of the digits of a two-digit number is {A}. [If|When] the digits are reversed, the number increases by {B}. [Find|What is] the [original|] number?
      A two-digit number has digits that add up to {A}. Swapping them gives a number {B} more than the original. What is the original number?
      Adding {B} to a two-digit number reverses its digits. The digits total {A}. <which>
      Find the two-digit number whose digit sum is {A} and which grows by {B} when its digits are interchanged.
  digits-sum-reversed-down:
    weight: 2
    let: u=1..8 t=u+1..9 A=t+u B=9*(t-u)
    eq: a+b=A;10*b+a=10*a+b-B;x=10*a+b
    say: |
      The digits of a two-digit number add up to {A}. Reversing them decreases the number by {B}. <which>
      The sum of the digits of a two-digit number is {A}. The number with the digits reversed is {B} less than the original. Find the original number.
      If {B} is subtracted from a two-digit number, its digits swap places. The sum of the digits is {A}. <which>
      {name}'s house number has two digits with a sum of {A}. Read backwards, it is {B} smaller. What is the house number?
  digits-sum-gap:
    let: u=0..8 t=u+1..9 A=t+u B=t-u
    grade: integer
    say: |
      The tens digit of a two-digit number is {B} more than the [units|ones] digit. The digits add up to {A}. <which> => a=b+B;a+b=A;x=10*a+b
      A two-digit number has a digit sum of {A}, and its ones digit is {B} less than its tens digit. <which> => a+b=A;b=a-B;x=10*a+b
      I am a two-digit number. My digits total {A}. My tens digit exceeds my ones digit by {B}. What number am I? => a+b=A;a=b+B;x=10*a+b
      The digits of a two-digit number add up to {A}, and the tens digit is {B} greater than the units digit. What is the tens digit? => x+a=A;x=a+B
  digits-times:
    let: t=1..4 u=<times>*t u<10 A=t+u
    say: |
      The [units|ones] digit of a two-digit number is <times> the tens digit. The sum of the digits is {A}. <which> => b=<times>*a;a+b=A;x=10*a+b
      In a two-digit number the tens digit is <times> the ones digit, and the digits add up to {A}. <which> => a=<times>*b;a+b=A;x=10*a+b
      I have two digits that total {A}. My ones digit is <times> my tens digit. What number am I? => a+b=A;b=<times>*a;x=10*a+b
      Find the two-digit number whose digit sum is {A} and whose tens digit is <times> its units digit. => a+b=A;a=<times>*b;x=10*a+b
  digits-times-reversed:
    like: digits-times
    let: t=1..4 u=<times>*t u<10 B=9*(u-t)
    eq: b=<times>*a;10*b+a=10*a+b+B;x=10*a+b
    say: |
      The units digit of a two-digit number is <times> the tens digit. Reversing the digits increases the number by {B}. <which>
      A two-digit number grows by {B} when its digits are swapped. Its ones digit is <times> its tens digit. <which>
      In a two-digit number, the ones digit is <times> the tens digit. Adding {B} reverses the digits. <which>
      Find a two-digit number that is {B} less than its reverse and whose units digit is <times> its tens digit.
  digits-multiple-of-sum:
    let: t=1..8 u=t+1..9 K=2..5 B=u-t R=10*t+u-K*(t+u)
    eq: b=a+B;10*a+b=K*(a+b)+R;x=10*a+b
    say: |
      The units digit of a two-digit number is {B} more than the tens digit. The number is {R} more than {K} times the sum of its digits. <which>
      A two-digit number exceeds {K} times its digit sum by {R}. Its ones digit is {B} greater than its tens digit. <which>
      Take {K} times the sum of the digits of a two-digit number, add {R}, and you get the number itself. The ones digit is {B} more than the tens digit. <which>
      Find the two-digit number that is {R} more than {K} times the sum of its digits, if the units digit exceeds the tens digit by {B}.
  digits-plus-reverse:
    let: u=1..8 t=u+1..9 A=11*(t+u) B=t-u
    eq: 10*a+b+10*b+a=A;a=b+B;x=10*a+b
    say: |
      A two-digit number and its reverse add up to {A}. The tens digit is {B} more than the units digit. <which>
      The sum of a two-digit number and the number formed by swapping its digits is {A}. Its tens digit exceeds its ones digit by {B}. Find the original number.
      {name} adds a two-digit number to the same number written backwards and gets {A}. The first digit is {B} more than the second. What was the number?
      The tens digit of a two-digit number is {B} greater than the ones digit. Adding the reversed number to it gives {A}. <which>
  place-values:
    let: A=1..9 B=1..9 D=1..9 E=11..40
    say: |
      What number is made of {A} hundreds, {B} tens and {D} ones? => A*100+B*10+D
      Write {A} thousands, {B} hundreds and {D} ones as one number. => A*1000+B*100+D
      {E} tens and {D} ones make what number? => E*10+D
      A number has {A} in the hundreds place, {B} in the tens place and {D} in the ones place. What is it? => A*100+B*10+D
