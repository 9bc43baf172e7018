//! The board's side of the dashboard: moving a parameter, and publishing what the monitors have read.

use super::View;
use crate::error::Result;
use crate::program::tui::link::slide::Slide;
use crate::script::Host;

/// The board may have changed its rule since the slider was drawn, and then nothing happens.
pub(super) fn slide(host: &Host, name: &str, slide: Slide) -> Result<()> {
    let moved = host.world.board().model().and_then(|model| {
        let (param, &value) =
            model.shape().params.iter().zip(model.params()).find(|(param, _)| param.name == name)?;
        Some(slide.apply(param, value)).filter(|&moved| moved != value)
    });
    moved.map_or(Ok(()), |value| host.world.session().set_param(name, value))
}

impl View {
    pub(super) fn publish_readings(&self, host: &Host) {
        let (monitors, readings) =
            (host.world.monitors.borrow().names(), host.world.session().readings().clone());
        let is_shown = {
            let scene = &self.link.lock().scene;
            scene.monitors == monitors && scene.readings.is_same(&readings)
        };
        if !is_shown {
            self.link.show(|scene| (scene.monitors, scene.readings) = (monitors, readings));
        }
    }
}
