// Hover, click and lasso for the SVG panels of plots.py. `data.panels[k]` lists, for the k-th
// <svg>, each point's x and y in turn; point i is `data.names[i]` in every panel.
const REACH = 14

function position(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse())
}

function nearest(points, { x, y }) {
  let best = -1
  let shortest = REACH
  for (let i = 0; i < points.length; i += 2) {
    const distance = Math.hypot(points[i] - x, points[i + 1] - y)
    if (distance < shortest) [best, shortest] = [i / 2, distance]
  }
  return best
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".kb-root")
  root.innerHTML = data.markup
  const panels = [...root.querySelectorAll(".kb-panel > svg")]

  const highlight = (index) =>
    panels.forEach((svg, k) => {
      const tip = svg.parentElement.querySelector(".kb-tip")
      tip.hidden = index < 0
      if (tip.hidden) return
      const { x, y, width, height } = svg.viewBox.baseVal
      const across = (data.panels[k][2 * index] - x) / width
      tip.style.left = `${100 * across}%`
      tip.style.top = `${(100 * (data.panels[k][2 * index + 1] - y)) / height}%`
      tip.style.setProperty("--across", across)
      tip.firstChild.textContent = data.names[index]
    })

  panels.forEach((svg, k) => {
    const points = data.panels[k]
    const lasso = svg.querySelector(".lasso")
    let corners = null
    svg.onpointerleave = (event) => event.pointerType === "touch" || highlight(-1)
    svg.onpointerdown = (event) => {
      highlight(nearest(points, position(svg, event)))
      if (!lasso || event.button) return
      corners = [position(svg, event)]
      svg.setPointerCapture(event.pointerId)
    }
    svg.onpointermove = (event) => {
      highlight(corners ? -1 : nearest(points, position(svg, event)))
      corners?.push(position(svg, event))
      if (corners) lasso.setAttribute("d", `M${corners.map(({ x, y }) => [x, y]).join("L")}Z`)
    }
    svg.onpointercancel = () => {
      corners = null
      lasso?.removeAttribute("d")
    }
    svg.onpointerup = () => {
      if (!corners) return
      const { width, height } = lasso.getBBox()
      const clicked = nearest(points, corners[0])
      const inside = (i) =>
        width + height < REACH
          ? i === clicked
          : lasso.isPointInFill(new DOMPoint(points[2 * i], points[2 * i + 1]))
      setTriggerValue("pick", [...data.names.keys()].filter(inside).join(" "))
      svg.onpointercancel()
    }
  })
}
