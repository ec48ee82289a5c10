<testsuite name="shop">
  <testcase classname="cart" name="add &gt; merges lines"/>
  <testcase classname="cart" name="back\slash and&#10;break"/>
  <testcase classname="cart" name="later"><skipped/></testcase>
  <testcase classname="cart" name="twin"/>
  <testcase classname="cart" name="twin"><failure type="AssertionError" message="expected 1 to be 2"/></testcase>
  <testcase classname="認証" name="sign in &gt; トークンを取得できる">
    <error type="IOError" message="401 from https://ci:swordfish@auth.example/token at Sat Jan 2 12:00:01 2027"/>
    <error type="OSError" message="cannot remove /tmp/auth-qwerty/key.json"/>
  </testcase>
  <testcase classname="upload" name="is quick"><failure message="timed out after 5000 ms"/></testcase>
  <testcase classname="legacy" name=""><error message="Cannot find module 'left-pad'"/></testcase>
</testsuite>
