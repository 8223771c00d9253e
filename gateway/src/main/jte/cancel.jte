@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.Handle handle
<form method="post" action="${handle.path()}/cancel">
  <input type="hidden" name="token" value="${handle.token()}">
  <button id="cancel" class="button quiet">${in.say(Phrase.DID_NOT_PAY)}</button>
</form>
