<testsuite name="shop" failures="13">
  <testcase classname="cart" name="add &gt; merges lines"/>
  <testcase classname="cart" name="back\slash and&#10;break"/>
  <testcase classname="cart" name="later"><skipped/></testcase>
  <testcase classname="cart" name="connects[db://app:swordfish@host]"/>
  <testcase classname="cart" name="twin"/>
  <testcase classname="cart" name="twin"><failure type="AssertionError" message="expected 1 to be -2.5"/></testcase>
  <testcase classname="cart" name="rounds totals" assertions="2"><failure>Error: expect(received).toEqual(expected)
- Expected  - 1
+ Received  + 1
  Object {
-   "total": 110,
+   "total": 108,
    "currency": "EUR",
  }
    at Object.toEqual (/ci/shop/cart.test.js:6:9)</failure></testcase>
  <testcase classname="cart" name="names its modules"><failure message="test failure">Traceback (most recent call last):
  File "/ci/shop/cart.py", line 3, in load
    import boto3
ImportError: no boto3 for getHTTPClient, user17, TS2322, x1r9c2v and {'b', 'a'} in /ci/shop/config.yml or /api/users</failure></testcase>
  <testcase classname="認証" name="sign in &gt; トークンを取得できる">
    <error type="IOError" message="401 from https://ci:swordfish@auth.example/token at Sat Jan 2 12:00:01 2027"/>
    <error message="cannot remove /tmp/auth-qwerty after 12 ms on db:5432, password=swordfish"/>
  </testcase>
  <testcase classname="upload" name="is quick"><failure message="timed out after 5000 ms"/></testcase>
  <testcase classname="upload" name="prints"><failure/><system-out>starting
fatal: no bucket 'a very lo...g name'</system-out></testcase>
  <testcase classname="upload" name="says much"><failure>woraolal woraolam woraolan woraolap woraolar woraolas woraolat woraolav woraolaw woraolaz woraomal woraomam woraoman woraomap woraomar woraomas woraomat woraomav woraomaw woraomaz woraonal woraonam woraonan woraonap woraonar woraonas woraonat woraonav woraonaw woraonaz woraopal woraopam woraopan woraopap woraopar woraopas woraopat woraopav woraopaw woraopaz woraoral woraoram woraoran woraorap woraorar woraoras woraorat woraorav woraoraw woraoraz woraosal woraosam woraosan woraosap woraosar woraosas woraosat woraosav woraosaw woraosaz woraotal woraotam woraotan woraotap woraotar woraotas woraotat woraotav woraotaw woraotaz woraoval woraovam woraovan woraovap woraovar woraovas woraovat woraovav woraovaw woraovaz woraowal woraowam woraowan woraowap woraowar woraowas woraowat woraowav woraowaw woraowaz woraozal woraozam woraozan woraozap woraozar woraozas woraozat woraozav woraozaw woraozaz worbolal worbolam worbolan worbolap worbolar worbolas worbolat worbolav worbolaw worbolaz worbomal worbomam worboman worbomap worbomar worbomas worbomat worbomav worbomaw worbomaz worbonal worbonam worbonan worbonap worbonar worbonas worbonat worbonav worbonaw worbonaz worbopal worbopam worbopan worbopap worbopar worbopas worbopat worbopav worbopaw worbopaz worboral worboram worboran worborap worborar worboras worborat worborav worboraw worboraz worbosal worbosam worbosan worbosap worbosar worbosas worbosat worbosav worbosaw worbosaz worbotal worbotam worbotan worbotap worbotar worbotas worbotat worbotav worbotaw worbotaz worboval worbovam worbovan worbovap worbovar worbovas worbovat worbovav worbovaw worbovaz worbowal worbowam worbowan worbowap worbowar worbowas worbowat worbowav worbowaw worbowaz worbozal worbozam worbozan worbozap worbozar worbozas worbozat worbozav worbozaw worbozaz worcolal worcolam worcolan worcolap worcolar worcolas worcolat worcolav worcolaw worcolaz worcomal worcomam worcoman worcomap worcomar worcomas worcomat worcomav worcomaw worcomaz worconal worconam worconan worconap worconar worconas worconat worconav worconaw worconaz worcopal worcopam worcopan worcopap worcopar worcopas worcopat worcopav worcopaw worcopaz worcoral worcoram worcoran worcorap worcorar worcoras worcorat worcorav worcoraw worcoraz worcosal worcosam worcosan worcosap worcosar worcosas worcosat worcosav worcosaw worcosaz worcotal worcotam worcotan worcotap worcotar worcotas worcotat worcotav worcotaw worcotaz worcoval worcovam worcovan worcovap worcovar worcovas worcovat worcovav worcovaw worcovaz worcowal worcowam worcowan worcowap worcowar worcowas worcowat worcowav worcowaw worcowaz worcozal worcozam worcozan worcozap worcozar worcozas worcozat worcozav worcozaw worcozaz</failure></testcase>
  <testcase classname="legacy" name=""><error message="Cannot find module 'left-pad'"/></testcase>
</testsuite>
