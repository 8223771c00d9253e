@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.Notice page
@template.layout(in = in, title = in.say(page.title()), content = @`
  <section id="notice" data-status="closed">
    <span class="mark" aria-hidden="true">!</span>
    <h1>${in.say(page.title())}</h1>
    <p class="muted">${in.say(page.hint())}</p>
  </section>
`)
